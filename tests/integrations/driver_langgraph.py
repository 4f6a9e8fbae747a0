from graph_stage import GraphDriver, ScriptedModel
from langgraph.graph import START, MessagesState, StateGraph
from langgraph.prebuilt import tools_condition

from askgate.integrations.langgraph import GatedToolNode


class Driver(GraphDriver):
    def build(self, gate, tools, **options):
        model, graph = ScriptedModel(stage=self.stage), StateGraph(MessagesState)
        graph.add_node("model", lambda state: {"messages": [model.invoke(state["messages"])]})
        graph.add_node("tools", GatedToolNode(tools, gate, **options))
        graph.add_edge(START, "model").add_conditional_edges("model", tools_condition).add_edge("tools", "model")
        return graph.compile(checkpointer=self.saver)
