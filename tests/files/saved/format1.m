% The script behind format1.npz, which release 0.1.0 wrote with: nntool run format1.m --save
number = 2.5; flag = true; matrix = [1 2 NaN; -Inf 5 6]; mask = matrix > 1; nothing = [];
word = 'perché'; block = ['ab'; 'cd']; quoted = "text";
steps = {[1;2] [3;4]}; mixed = {1, 'two', {3}}; record = struct('a', 1, 'b', struct('c', 'd'));
twice = @(x) number*x; named = @sin; drawn = rand(1, 2);
[P, ~, L] = iris_dataset;
nntool.inputs.p = 1:4; nntool.targets.t = [3 5 7 9]; nntool.targets.labels = L;
nntool.inputStates.pi = {1}; nntool.layerStates.ai = {}; nntool.outputs.y = [1 2]; nntool.errors.e = [0 1];
nntool.networks.designed = newlind(1:4, [3 5 7 9]);
nntool.networks.designed.trials.steep = [3 0];
net = newlin([0 4], 1, [0 1], 0.01); net.trainParam.epochs = 20;
[net, tr] = train(net, {1 2 3 4}, {2 4 6 8}, {0});
nntool.networks.filter = net;
[G, A] = gate_dataset('and'); gate = train(newp(G, A), G, A);
logistic = train(newlogistic(P, L, 0.1), P, L); svm = newsvm(P, L); pairs = newovo(P, L, 'adaline');
unsized = linearlayer;
