% The script behind format2.npz: nntool run format2.m --save format2.npz
[P, T] = wave_dataset; nntool.inputs.p = P; nntool.names.p = {'time'};
deep = init(newcf(P, T, [3 2]), 5);
deep.divideFcn = 'divideint'; deep.divideParam.testRatio = 0.1;
deep.performParam.regularization = 0.01; deep.biases{1}.learn = 0;
deep.layers{1}.name = 'first'; deep.userdata.note = 'mine'; deep.trainParam.epochs = 3;
nntool.networks.deep = train(deep, P, T);
Y = nntool.networks.deep(P); unsized = patternnet(4); words = ["a" "bc"];
