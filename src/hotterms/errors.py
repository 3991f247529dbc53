"""The errors that a user can cause."""

from typing import Any

from hotterms.model.messages import Message, flag


class Error(Exception):
    """A mistake in the call or the input. The message names the cause and the remedy."""

    def __init__(self, key: str, /, **values: Any) -> None:
        super().__init__(key)
        self.message = Message(key, **values)

    def __str__(self) -> str:
        """For Python, where options and commands go by other names than on the command line."""
        named = dict.fromkeys(filter(None, [self.message.python_call]))

        def name_option(option: str) -> str:
            named[f"{option}="] = None
            return flag(option)

        text = self.message.render("en", name_option)
        return Message("options.in_python", text=text, keywords=", ".join(named)).text if named else text


class NoData(Error):
    """The window or its history has no rows."""


class MissingExtra(Error, ImportError):
    """An optional part is used without its packages."""
