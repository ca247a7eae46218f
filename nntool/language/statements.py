"""Statements and function definitions compiled to closures."""

import itertools
import math
from collections.abc import Callable, Iterable, Iterator
from time import perf_counter
from typing import TypeAlias, TypeGuard

import numpy as np

from nntool.engine.errors import NNToolError, count
from nntool.engine.monitor import TURN_SECONDS
from nntool.language import syntax as s
from nntool.language.assignment import DELETE, appended, assign, held_only_by
from nntool.language.display import display
from nntool.language.errors import Interrupted, Place, ScriptError
from nntool.language.expressions import ExpressionCompiler, spreads
from nntool.language.functions import Action, UserFunction
from nntool.language.operators import concatenate, make_range, range_bounds, range_length
from nntool.language.runtime import Function, Runtime
from nntool.language.scalars import Code, Scalar, quick_turns, quickened, set_element
from nntool.language.unparse import unparse
from nntool.language.values import (
    EMPTY,
    Object,
    Scope,
    Value,
    is_cell,
    is_numeric,
    is_true,
    items_of,
    normalise,
    shape_of,
    to_array,
)

Store: TypeAlias = Callable[[Scope, Value], None]

TURNS_AT_A_TIME = 32  # of a loop, between two chances for the window


def as_script_error(error: Exception) -> ScriptError:
    if isinstance(error, ScriptError):
        return error
    if isinstance(error, NNToolError):
        return ScriptError(str(error))
    if isinstance(error, MemoryError):
        return ScriptError("There is not enough memory for this. Clear large variables first.")
    if isinstance(error, RecursionError):
        return ScriptError("This nests too deeply. Split it into smaller parts.")
    unexpected = ScriptError(f"This could not be computed ({type(error).__name__}: {error}).")
    unexpected.__cause__ = error
    return unexpected


def _located(error: Exception, place: Place) -> ScriptError:
    failure = as_script_error(error)
    failure.locate(place)
    return failure


def _placed(action: Action, place: Place, runtime: Runtime) -> Code:
    def run(scope: Scope) -> None:
        if runtime.must_stop():
            raise Interrupted
        try:
            action(scope)
        except Exception as error:
            raise _located(error, place) from error.__cause__ or error

    return run


class Unit:
    """One compiled file, or one piece of typed text."""

    def __init__(self, runtime: Runtime, program: s.Program, file: str) -> None:
        self.runtime, self.file = runtime, file
        self.functions: dict[str, Function] = {}
        self._own, self._loops = {each.name for each in program.functions}, 0
        self.expressions = ExpressionCompiler(runtime, self.functions)
        for definition in program.functions:
            self.functions[definition.name] = UserFunction(definition, self.block(definition.body))
        self.run = self.block(program.body)

    def _steps(self, body: s.Body) -> list[tuple[Action, Place]]:
        steps = []
        for statement in body:
            place = Place(self.file, statement.line)
            try:
                steps.append((self.statement(statement), place))
            except (ScriptError, RecursionError) as error:
                raise _located(error, place) from None
        return steps

    def block(self, body: s.Body) -> Action:
        runtime, steps = self.runtime, self._steps(body)

        def run(scope: Scope) -> str | None:
            for action, place in steps:
                if runtime.stop_requested:
                    raise Interrupted
                try:
                    if jump := action(scope):
                        return jump
                except Exception as error:
                    raise _located(error, place) from error.__cause__ or error
            if runtime.stop_requested:
                raise Interrupted
            return None

        return run

    def _loop(self, body: s.Body) -> Callable[[Scope, Scope, str, Iterable[Value]], str | None]:
        """Runs `body` once per value, with that value in `holder[name]`."""
        self._loops += 1
        runtime, steps = self.runtime, self._steps(body)
        self._loops -= 1
        turns = 1  # between two chances for a window to draw

        def run(scope: Scope, holder: Scope, name: str, values: Iterable[Value]) -> str | None:
            nonlocal turns
            rest = iter(values)
            while not runtime.must_stop():
                idle, started = True, perf_counter()
                for holder[name] in itertools.islice(rest, turns):
                    idle = False
                    for action, place in steps:
                        if runtime.stop_requested:
                            raise Interrupted
                        try:
                            if jump := action(scope):
                                if jump == "continue":
                                    break
                                return jump if jump == "return" else None
                        except Exception as error:
                            raise _located(error, place) from error.__cause__ or error
                if idle:
                    return None
                quick = perf_counter() - started < TURN_SECONDS
                turns = min(2 * turns, TURNS_AT_A_TIME) if quick else max(1, turns // 4)
            raise Interrupted

        return run

    def scalar_form(self, name: str) -> Scalar | None:
        return None if name in self._own else self.runtime.scalar_form(name)

    def is_function(self, name: str) -> bool:
        return name in self._own or self.runtime.is_built_in(name)

    def _quickened(self, general: Code, target: s.Expression | None, value: s.Expression) -> Code:
        return quickened(general, target, value, self) if self._loops else general

    def _is_plain(self, node: s.Statement) -> TypeGuard[s.Assign]:
        if not isinstance(node, s.Assign) or len(node.targets) > 1 or node.shown:
            return False
        return not (
            isinstance(target := node.targets[0], s.Name) and target.name in self.runtime.shared
        )

    def _condition(self, node: s.Expression) -> Code:
        return self._quickened(self.expressions.condition(node), None, node)

    def statement(self, node: s.Statement) -> Action:
        match node:
            case s.Evaluate():
                return self._evaluate(node)
            case s.Assign():
                action = self._assign(node)
                return (
                    self._quickened(action, node.targets[0], node.value)
                    if self._is_plain(node)
                    else action
                )
            case s.If():
                return self._if(node)
            case s.Switch():
                return self._switch(node)
            case s.For():
                return self._for(node)
            case s.While():
                return self._while(node)
            case s.Try():
                return self._try(node)
            case s.Jump(keyword):
                return lambda scope: keyword

    def _holder(self, name: str, scope: Scope) -> Scope:
        return self.runtime.shared if name in self.runtime.shared else scope

    def _show(self, name: str, scope: Scope) -> None:
        self.runtime.write(display(name, self._holder(name, scope)[name], self.runtime.format))

    def _evaluate(self, node: s.Evaluate) -> Action:
        results = self.expressions.many(node.value)
        name = node.value.name if isinstance(node.value, s.Name) else ""

        def run(scope: Scope) -> None:
            if name in self._holder(name, scope):
                if node.shown:
                    self._show(name, scope)
                return
            for value in results(scope, 0):
                scope["ans"] = value
                if node.shown:
                    self._show("ans", scope)

        return run

    def _store(self, target: s.Expression) -> tuple[str, Store]:
        """The variable that a target belongs to, and the code that sets the target."""
        base, steps = target if isinstance(target, s.Access) else (target, ())
        if not isinstance(base, s.Name):
            return "", lambda scope, value: None
        name, evaluate_path = base.name, self.expressions.path(steps)
        shared = self.runtime.shared if name in self.runtime.shared else None

        def store(scope: Scope, value: Value) -> None:
            holder = scope if shared is None else shared
            path = evaluate_path(scope, holder, name)
            plain = type(value) is float and len(path) == 1 and path[0][0] == "("
            if plain and set_element(holder, name, path[0][1], value):
                return
            if isinstance(holder.get(name), Object) and (
                changed := holder[name].with_element(path, value)
            ):
                holder[name] = changed
                return
            private = type(holder.get(name)) in (dict, np.ndarray) and held_only_by(holder, name)
            current = holder.get(name, EMPTY)
            result = assign(current, path, value, private, name)
            if shared is not None and type(result) is not type(current):
                raise ScriptError(f"The name {name} is taken by NNTool Lab. Choose another.")
            holder[name] = result

        return name, store

    def _assign(self, node: s.Assign, *, in_loop: bool = False) -> Action:
        first, stores = node.targets[0], [self._store(target) for target in node.targets]
        quick = len(stores) == 1 and not node.shown and not spreads(node.value)
        if quick and isinstance(first, s.Name):
            name, value = first.name, self.expressions.one(node.value)
            if name not in self.runtime.shared:

                def set_variable(scope: Scope) -> None:
                    scope[name] = value(scope)

                appending = (in_loop or self._loops) and self._appending(name, node.value)
                return appending or set_variable
        in_parentheses = isinstance(first, s.Access) and first.steps[-1].kind == "("
        deletes = in_parentheses and len(stores) == 1 and _is_empty_literal(node.value)
        if quick:
            store = stores[0][1]
            single = (lambda scope: DELETE) if deletes else self.expressions.one(node.value)
            return lambda scope: store(scope, single(scope))
        results = self.expressions.many(node.value)

        def run(scope: Scope) -> None:
            values = [DELETE] if deletes else results(scope, len(stores))
            if len(values) < len(stores):
                raise ScriptError(
                    f"{unparse(node.value)} gives {count(len(values), 'value')}, "
                    f"but the left side asks for {len(stores)}."
                )
            for (variable, put), item in zip(stores, values, strict=False):
                put(scope, item)
                if node.shown and variable:
                    self._show(variable, scope)

        return run

    def _appending(self, name: str, node: s.Expression) -> Action | None:
        """x = [x v] and x = [x; v] grow x in place where they can, so that a loop stays linear."""
        if not (isinstance(node, s.Rows) and node.bracket == "["):
            return None
        axis, items = int(len(node.rows) == 1), s.children(node)
        if (
            len(items) != 2
            or not isinstance(items[0], s.Name)
            or items[0].name != name
            or spreads(items[1])
        ):
            return None
        first, second = map(self.expressions.one, items)

        def run(scope: Scope) -> None:
            added = second(scope)
            if not (
                name in scope and held_only_by(scope, name) and appended(scope[name], added, axis)
            ):
                scope[name] = concatenate([first(scope), added], axis)

        return run

    def _if(self, node: s.If) -> Action:
        branches = [(self._condition(test), self.block(body)) for test, body in node.branches]
        otherwise = self.block(node.otherwise) if node.otherwise else None

        def run(scope: Scope) -> str | None:
            for test, body in branches:
                truth = test(scope)
                if truth is True or (truth is not False and is_true(truth)):
                    return body(scope)
            return otherwise(scope) if otherwise else None

        return run

    def _switch(self, node: s.Switch) -> Action:
        subject, otherwise = self.expressions.one(node.value), self.block(node.otherwise)
        branches = [(self.expressions.one(case), self.block(body)) for case, body in node.branches]

        def run(scope: Scope) -> str | None:
            value = subject(scope)
            if not isinstance(value, str | float | bool):
                raise ScriptError("switch needs one number or one piece of text.")
            for case, body in branches:
                label = case(scope)
                options = items_of(label) if is_cell(label) else [label]
                if any(isinstance(o, str | float | bool) and o == value for o in options):
                    return body(scope)
            return otherwise(scope)

        return run

    def _loop_values(self, node: s.Expression) -> Callable[[Scope], Iterable[Value]]:
        if not isinstance(node, s.Range):
            whole = self.expressions.one(node)
            return lambda scope: _columns(whole(scope))
        bounds = self.expressions.bounds(node)

        def values(scope: Scope) -> Iterable[Value]:
            given = bounds(scope)
            start, step, stop = range_bounds(given)
            whole = start.is_integer() and step.is_integer() and type(given[0]) is float
            if not whole or math.isnan(stop):
                return _columns(make_range(given))
            length = int(min(range_length(start, step, stop), 2**53))
            return itertools.islice(itertools.count(start, step), length)

        return values

    def _for(self, node: s.For) -> Action:
        name, values, loop = node.name, self._loop_values(node.values), self._loop(node.body)
        plain = [
            (
                each,
                _placed(
                    self._assign(each, in_loop=True), Place(self.file, each.line), self.runtime
                ),
            )
            for each in node.body[:20]
            if self._is_plain(each)
        ]
        all_plain = isinstance(node.values, s.Range) and 0 < len(plain) == len(node.body)
        turns = quick_turns(name, plain, self) if all_plain else None

        def run(scope: Scope) -> str | None:
            columns = iter(values(scope))
            scope[name] = EMPTY
            while turns and (some := list(itertools.islice(columns, 10 * TURNS_AT_A_TIME))):
                if self.runtime.must_stop():
                    raise Interrupted
                turns(scope, some)
            return loop(scope, scope, name, columns)

        return run

    def _while(self, node: s.While) -> Action:
        self._loops += 1
        test = self._condition(node.condition)
        self._loops -= 1
        loop = self._loop(node.body)

        def turns(scope: Scope) -> Iterator[None]:
            while (truth := test(scope)) is True or (truth is not False and is_true(truth)):
                yield

        return lambda scope: loop(scope, {}, "", turns(scope))

    def _try(self, node: s.Try) -> Action:
        body, handler = self.block(node.body), self.block(node.handler)

        def run(scope: Scope) -> str | None:
            try:
                return body(scope)
            except ScriptError as error:
                if node.name:
                    scope[node.name] = error.as_struct()
            return handler(scope)

        return run


def _is_empty_literal(node: s.Expression) -> bool:
    if isinstance(node, s.Constant):
        return type(node.value) is str and not node.value
    return isinstance(node, s.Rows) and node == ("[", ())


def _columns(value: Value) -> Iterable[Value]:
    if type(value) not in (np.ndarray, str):
        return [value]
    array = to_array(value)
    if is_numeric(array) and shape_of(array)[0] == 1:
        return list(array[0].tolist())
    return (normalise(array[:, i : i + 1]) for i in range(array.shape[1] if len(array) else 0))
