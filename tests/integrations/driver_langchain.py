from graph_stage import GraphDriver, ScriptedModel
from langchain.agents import create_agent

from askgate.integrations.langchain import GateMiddleware


class Driver(GraphDriver):
    def build(self, gate, tools, **options):
        middleware = [GateMiddleware(gate, **options)]
        return create_agent(ScriptedModel(stage=self.stage), tools, middleware=middleware, checkpointer=self.saver)
