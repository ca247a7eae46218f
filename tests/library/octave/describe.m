function text = describe(x)
  % One line that holds a value's class, size and contents. See describe in cases.py.
  if iscell(x)
    parts = cellfun(@(item) ['(' describe(item) ')'], x(:)', 'UniformOutput', false);
  elseif isstruct(x)
    parts = cellfun(@(key) [key '(' describe(x.(key)) ')'], fieldnames(x)', 'UniformOutput', false);
  elseif ischar(x)
    parts = {['|' strrep(strrep(x(:)', char(10), '<LF>'), char(9), '<TAB>') '|']};
  else
    parts = arrayfun(@(n) sprintf('%.12g', n + 0), double(full(x(:)')), 'UniformOutput', false);
  end
  text = strjoin([{sprintf('%s %dx%d', class(x), rows(x), columns(x))}, parts], ' ');
end
