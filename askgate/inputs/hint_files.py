"""A YAML file of the host's hints, as data."""

from os import PathLike
from pathlib import Path
from typing import Any

import yaml

from askgate.errors import InputError


class _Loader(yaml.SafeLoader):
    """Keys stay text, so `on` can name an argument. A repeated key, which would silently win, is an error."""

    def construct_mapping(self, node: yaml.MappingNode, deep: bool = False) -> dict[Any, Any]:
        seen = set()
        for key, _ in node.value:
            if isinstance(key, yaml.ScalarNode) and key.value != "<<":
                if key.value in seen:
                    raise InputError(f'line {key.start_mark.line + 1}: "{key.value}" is repeated. Keep one.')
                seen.add(key.value)
                key.tag = self.DEFAULT_SCALAR_TAG
        return super().construct_mapping(node, deep)


def read_hint_file(path: str | PathLike[str]) -> object:
    try:
        return yaml.load(Path(path).read_bytes(), _Loader)
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}. Give the path of a YAML file of hints.") from None
    except InputError as error:
        raise InputError(f"{path}, {error}") from None
    except yaml.MarkedYAMLError as error:
        where = f"{path}, line {error.problem_mark.line + 1}" if error.problem_mark else path
        fix = 'Indent with spaces, close every bracket, and put a glob in quotes, as in "*_user".'
        raise InputError(f"{where}: not YAML ({error.problem}). {fix}") from None
    except (yaml.YAMLError, ValueError, RecursionError):
        raise InputError(f"{path}: cannot be read as YAML. Save it as plain UTF-8 text.") from None
