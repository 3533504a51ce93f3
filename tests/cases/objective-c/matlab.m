% MATLAB has the same suffix.
function y = drain(x)
