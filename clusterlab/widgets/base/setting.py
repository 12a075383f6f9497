"""A widget's setting: a trait that can be read, assigned and observed."""

from typing import TYPE_CHECKING, Any, Generic, TypeVar

import traitlets

Value = TypeVar("Value")

if TYPE_CHECKING:

    class Trait(traitlets.TraitType[Value, Value]): ...

else:  # Colab's TraitType cannot be subscripted

    class Trait(traitlets.TraitType, Generic[Value]): ...


class Setting(Trait[Value]):
    """It is a window onto the widget's state, so no second copy can fall out of step."""

    def get(self, widget: Any, cls: Any = None) -> Value:
        return widget.settled_state.setting(self.name)

    def set(self, widget: Any, value: Value) -> None:
        widget.set(**{str(self.name): value})
