"""Statements and function definitions compiled to closures."""

import itertools
import math
from collections.abc import Callable, Iterable
from typing import TypeAlias

import numpy as np

from nntool.engine.errors import NNToolError, count
from nntool.language import syntax as s
from nntool.language.assignment import DELETE, assign, held_only_by
from nntool.language.display import display
from nntool.language.errors import Interrupted, Place, ScriptError
from nntool.language.expressions import ExpressionCompiler, bind, enter, spreads
from nntool.language.indexing import element_place
from nntool.language.operators import make_range, range_bounds, range_length
from nntool.language.runtime import Call, Function, Runtime
from nntool.language.unparse import unparse
from nntool.language.values import (
    EMPTY,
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

Action: TypeAlias = Callable[[Scope], str | None]
"""Runs a statement. Gives "break", "continue" or "return" where one is under way."""
Store: TypeAlias = Callable[[Scope, Value], None]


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


class Unit:
    """One compiled file, or one piece of typed text."""

    def __init__(self, runtime: Runtime, program: s.Program, file: str) -> None:
        self.runtime, self.file = runtime, file
        self.functions: dict[str, Function] = {}
        self.expressions = ExpressionCompiler(runtime, self.functions)
        for definition in program.functions:
            self.functions[definition.name] = UserFunction(definition, self.block(definition.body))
        self.run = self.block(program.body)

    def block(self, body: s.Body) -> Action:
        runtime, actions = self.runtime, []
        for statement in body:
            place = Place(self.file, statement.line)
            try:
                actions.append((self.statement(statement), place))
            except (ScriptError, RecursionError) as error:
                failure = as_script_error(error)
                failure.locate(place)
                raise failure from None

        def run(scope: Scope) -> str | None:
            if runtime.must_stop():
                raise Interrupted
            for action, place in actions:
                try:
                    if jump := action(scope):
                        return jump
                except Exception as error:
                    failure = as_script_error(error)
                    failure.locate(place)
                    raise failure from failure.__cause__
                if runtime.stop_requested:
                    raise Interrupted
            return None

        return run

    def statement(self, node: s.Statement) -> Action:
        match node:
            case s.Evaluate():
                return self._evaluate(node)
            case s.Assign():
                return self._assign(node)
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
            private = name in holder and held_only_by(holder, name)
            current = holder.get(name, EMPTY)
            if private and type(value) is float and len(path) == 1 and path[0][0] == "(":
                is_matrix = type(current) is np.ndarray and current.dtype.kind == "f"
                if is_matrix and (place := element_place(current, path[0][1])):
                    current[place] = value
                    return
            result = assign(current, path, value, private, name)
            if shared is not None and type(result) is not type(current):
                raise ScriptError(f"The name {name} is taken by NNTool Lab. Choose another.")
            holder[name] = result

        return name, store

    def _assign(self, node: s.Assign) -> Action:
        first, stores = node.targets[0], [self._store(target) for target in node.targets]
        quick = len(stores) == 1 and not node.shown and not spreads(node.value)
        if quick and isinstance(first, s.Name):
            name, value = first.name, self.expressions.one(node.value)
            if name not in self.runtime.shared:

                def set_variable(scope: Scope) -> None:
                    scope[name] = value(scope)

                return set_variable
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

    def _if(self, node: s.If) -> Action:
        condition = self.expressions.condition
        branches = [(condition(test), self.block(body)) for test, body in node.branches]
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
        name, values, body = node.name, self._loop_values(node.values), self.block(node.body)

        def run(scope: Scope) -> str | None:
            columns = values(scope)
            scope[name] = EMPTY
            for scope[name] in columns:
                if (jump := body(scope)) and jump != "continue":
                    return jump if jump == "return" else None
            return None

        return run

    def _while(self, node: s.While) -> Action:
        test, body = self.expressions.condition(node.condition), self.block(node.body)

        def run(scope: Scope) -> str | None:
            while (truth := test(scope)) is True or (truth is not False and is_true(truth)):
                if (jump := body(scope)) and jump != "continue":
                    return jump if jump == "return" else None
            return None

        return run

    def _try(self, node: s.Try) -> Action:
        body, handler = self.block(node.body), self.block(node.handler)

        def run(scope: Scope) -> str | None:
            try:
                return body(scope)
            except ScriptError as error:
                if node.name:
                    scope[node.name] = {"identifier": error.identifier, "message": error.message}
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


def run_called(runtime: Runtime, name: str, body: Action, scope: Scope) -> None:
    """Run the body of a function or a script file, one call deeper."""
    enter(runtime, name)
    try:
        body(scope)
    except ScriptError as error:
        error.located = False
        raise
    finally:
        runtime.depth -= 1


class UserFunction:
    def __init__(self, definition: s.Definition, body: Action) -> None:
        self.definition, self.body = definition, body

    def invoke(self, runtime: Runtime, args: list[Value], call: Call) -> list[Value]:
        name, parameters, results, *_ = self.definition
        open_ended = results[-1:] == ("varargout",)
        if call.nargout > len(results) and not open_ended:
            raise ScriptError(
                f"{name} gives {count(len(results), 'result')}, but {call.nargout} were asked for."
            )
        scope = bind(name, parameters, args)
        scope["nargin"], scope["nargout"] = float(len(args)), float(call.nargout)
        run_called(runtime, name, self.body, scope)
        values = []
        for result in results[: max(1, call.nargout)]:
            if result == "varargout" and is_cell(scope.get(result)):
                values += items_of(scope[result])
            elif result in scope:
                values.append(scope[result])
            elif call.nargout:
                raise ScriptError(f"{name} ended without setting its result '{result}'.")
        return values[: max(1, call.nargout)]
