-- A shelf of boxes.
local M = { VERSION = "1", limit = 8 }
local count, spare <const> = 0, 2
total = 0

--[==[ function hidden() ]] end ]==]
local usage = [[
function quoted() end
]]

local function weigh(box, ...)
  local size = #box
  local size = size + spare
  for i = size, 1, -1 do
    if box[i] == nil then goto continue end
    total = total + i
    ::continue::
  end
  for key, value in pairs(box) do
    seen = key
    count = value
  end
  repeat local done = step(size) until done
  return weigh(box.inner), i, done
end

function M.new(label)
  local self = setmetatable({ label = label, [label] = true }, M)
  self.boxes = {}
  return self
end

function M:add(box)
  self.boxes[#self.boxes + 1] = box
  self.boxes = self:sorted(function(a, b) return a.size < b.size end)
  box.shelf = self
end

function M.rows.first() return M.new "top" end
function report() print(usage) end
local later
later = function() report() end
local twice = function(n) return later(n) end
M.clear = function() twice(1) end
M.handlers = {
  open = function(path) return io.open(path) end,
  ["close"] = function(file) file:close() end,
  [count] = function() end,
  retries = 3,
}
M.handlers[".if"] = function() M.clear() end
M.weigh = weigh
M.first, M.last = 1, 2
return { shelf = M, report = report, name = "shelf" }
