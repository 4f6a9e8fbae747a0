"""Finds the prose clauses that bear on a question."""

from askgate.policy.retrieval.inquiry import Exchange, RetrievalQuery, read_inquiry
from askgate.policy.retrieval.retriever import Embed, Retriever, within_budget

__all__ = ["Embed", "Exchange", "RetrievalQuery", "Retriever", "read_inquiry", "within_budget"]
