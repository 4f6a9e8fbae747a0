"""What the LangChain and LangGraph adapters share. Both run as nodes of a graph."""
