"""What lab scripts do around the networks: handles, charts, files and the terminal."""

import subprocess
import sys

import numpy as np
import pytest

from tests.support import ROOT


def test_handles_change_what_is_drawn(bench):
    bench.ok("h = plot(1:3,[2 4 6]); hold on; plot(1,1,'o'); set(h,'YData',[1 1 5],'LineWidth',3)")
    assert bench.value("get(h,'YData')").tolist() == [[1, 1, 5]]
    assert bench.value("numel(findobj(gca,'Type','line'))") == 2
    bench.ok("delete(h)")
    assert bench.value("numel(findobj(gca,'Type','line'))") == 1


def test_an_option_that_is_not_drawn_is_noted_once(bench):
    said = bench.ok("for k = 1:3, plot(1:2,'Clipping','off'); end, done = 1;")
    assert said.count("Note") == 1
    assert bench["done"] == 1


def test_a_file_is_written_and_read_by_lines(bench):
    bench.ok(r"f = fopen('log.txt','w'); fprintf(f,'%d,%d\n',[1 2;3 4]); fclose(f);")
    bench.ok("f = fopen('log.txt'); a = fgetl(f); b = fgetl(f); c = fgetl(f); fclose(f);")
    assert (bench["a"], bench["b"], bench["c"]) == ("1,3", "2,4", -1)


@pytest.mark.parametrize("text", ["system('ls')", "!ls", "unix('ls')", "py.os.getcwd()"])
def test_scripts_reach_no_programs(bench, text):
    assert bench.fails(text)


@pytest.mark.parametrize("name", ["repmat('a',1,999)", "char([97 0])"])
def test_impossible_file_names(bench, name):
    assert "file's name" in bench.fails(f"load({name})")


@pytest.mark.parametrize(
    ("encoding", "comment"), [("cp1250", "učení sítě"), ("gbk", "训练网络"), ("koi8_r", "обучение")]
)
def test_a_perceptron_script_as_students_save_it(bench, tmp_path, encoding, comment):
    script = f"""%% {comment}
clear all; close all; clc
input = [0 0 1 1 % {comment}
         0 1 0 1];
class = [0 0 0 1];
net = newp(minmax(input), ...
    1);
net.inputweights{{1,1}}.initFcn = 'rands'; net = init(net);
net.trainparam.epochs = 50; net.trainParam.mu = 0.01;
[net tr] = train(net,input,class);
figure(1), plotpv(input,class); hold on
h = plotpc(net.iw{{1}},net.b{{1}}); set(h,'Color','r'); grid on
error = class - net(input)"""
    (tmp_path / "lab.m").write_bytes(script.replace("\n", "\r\n").encode(encoding))
    bench.ok("lab")
    assert not np.any(bench["error"])


def test_the_terminal_prompt(tmp_path):
    typed = "x = 0;\nfor k = 1:4\nx = x+k;\nend\nzeroes(1)\nn = input('n? ');\n5\ndisp(x*n)\nexit\n"
    command = [sys.executable, str(ROOT / "main.py"), "console"]
    run = subprocess.run(command, input=typed, cwd=tmp_path, capture_output=True, text=True)
    assert (run.returncode, run.stderr) == (0, "")
    assert "zeros" in run.stdout
    assert run.stdout.split()[-1] == "50"
