% A spring: its length in cm under eight loads. One sample per column.
nntool.inputs.loads = [1 2 3 4 5 6 7 8];
nntool.targets.lengths = [2.6 2.9 3.7 3.8 4.6 4.9 5.7 5.8];
nntool.networks.spring = newlind(nntool.inputs.loads, nntool.targets.lengths);
plotsurface(nntool.networks.spring)
plotfit(nntool.networks.spring)
