const limit = 1_000
local function describe(op, flags)
  const mask = flags != 0 && !op.hidden ? flags ~>> 2 : 0x0f_ff
  local text = mask > limit ? (op:name()) : op?.label ?? "a ? b" -- why?
  for i = 1, mask do
    if i == 2 || op?.[i] then continue end
    text ..= op:part(i)
    op.sizes[i] <<= 1
    op.count += 1
  end
  ::again:: mask -= 1
  return text, [[ ! ? ]], op?.:done()
end
local continue, const = 1, 2
continue = const
function after() return describe(continue) end
