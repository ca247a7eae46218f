"""Seeded random snippets, from the part of the language where Octave and MATLAB agree."""

import random

SETUP = "A=[1 -2 3;4 0 6;-7 8 2]; r=[3 1 2]; c=[2;0;5]; m=A>1;"
OPERATORS = "+ - .* + - .* == ~= < >= & |".split()
UNARY = "-({}) ~({}) ({})' abs({}) cumsum({}) sum({},2) flipud({})".split()
UNARY += ["sort(({})+0,'descend')", "mod(({})+0,3)"]
INDICES = "1 2 end end-1 : 1:2 2:end [3,1] [1;1] end:-1:1 r r>1 1:0".split()


def atom(chance):
    if chance.random() < 0.3:
        return f"A({chance.choice(INDICES)},{chance.choice(INDICES)})"
    return chance.choice("A A r c m 2 0.5 r' A(:)' r(end) c(r) 1:3".split())


def expression(chance, depth):
    """Mostly without brackets, so that precedence decides."""
    if depth == 0:
        return atom(chance)
    left, right, pick = expression(chance, depth - 1), atom(chance), chance.random()
    if pick < 0.25:
        return chance.choice(UNARY).format(left)
    if pick < 0.35:
        return chance.choice(["({})*{}", "[{},{}]", "-({}).^2+{}"]).format(left, right)
    gap = chance.choice(["", " "])
    return f"{left}{gap}{chance.choice(OPERATORS)}{gap}{right}"


def assignment(chance):
    place = f"x({chance.choice([*INDICES, 'end+1', '5'])},{chance.choice([*INDICES, 'end+2'])})"
    return f"x=A; {place}={chance.choice(['7', '-1', 'r', 'c', 'A(1:2,1:2)'])}"


def loop(chance):
    terms = "k s 2 0.5 x(k) x(end) mod(k,3) abs(s) floor(s/3) (k>2) r(1)".split()
    steps = [
        f"{target}={chance.choice(terms)}{chance.choice('+-*')}{chance.choice(terms)};"
        for target in chance.sample(["s", "x(k)", "x(k+1)", "x(end+1)", "s"], 2)
    ]
    middle = chance.choice(["", "if s>k && k~=2, continue, end,", "x=[x s];"])
    return f"x=1:6; s=1; for k=1:5, {steps[0]} {middle} {steps[1]} end, x=[x s]"


def snippets():
    chance = random.Random(6)
    bodies = [f"x={expression(chance, chance.randint(1, 4))}" for _ in range(300)]
    bodies += [make(chance) for make in (assignment, loop) for _ in range(80)]
    # MATLAB leaves any empty array out of brackets, and Octave only some.
    return [f"{SETUP} {b}" for b in dict.fromkeys(bodies) if not ("1:0" in b and "[A(" in b)]
