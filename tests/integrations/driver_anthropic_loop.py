import driver_openai_loop


class Driver(driver_openai_loop.Driver):
    def proposing(self, calls):
        blocks = [{"type": "tool_use", "id": id, "name": name, "input": arguments} for id, name, arguments in calls]
        return [{"role": "assistant", "content": blocks}]

    def results(self):
        turns = [each["content"] for each in self.messages if isinstance(each["content"], list)]
        return [block["content"] for blocks in turns for block in blocks if block["type"] == "tool_result"]
