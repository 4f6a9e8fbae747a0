"""Finds the prose clauses that bear on a question."""

from askgate.policy.retrieval.inquiry import Exchange, Inquiry, read_inquiry
from askgate.policy.retrieval.retriever import Embed, Retriever, within_budget

__all__ = ["Embed", "Exchange", "Inquiry", "Retriever", "read_inquiry", "within_budget"]
