"""Requests, proposals, acceptance and corrections across turns."""
