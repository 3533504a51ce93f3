-- A user's session in Neovim, on the tree of test_neovim.py, through its own LSP client.
local note, patience = vim.fn.Note, 60000
local id = vim.lsp.start_client({
  cmd = { 'sextant', 'lsp' },
  root_dir = vim.fn.getcwd(),
  -- Neovim would hold back the changes of other buffers for longer than a script waits.
  flags = { debounce_text_changes = 0 },
})

local function open(path)
  vim.cmd((vim.fn.bufexists(path) == 1 and 'buffer ' or 'edit ') .. path)
  vim.lsp.buf_attach_client(0, id)
  assert(vim.wait(patience, function() return vim.lsp.get_client_by_id(id).initialized end, 10))
end

-- Calls `action`, and waits until Neovim's own handler for `method` has run.
local function finish(method, action, ...)
  local handler, is_done = vim.lsp.handlers[method], false
  vim.lsp.handlers[method] = function(...)
    handler(...)
    is_done = true
  end
  action(...)
  assert(vim.wait(patience, function() return is_done end, 10), method)
  vim.lsp.handlers[method] = handler
end

local function go(path, pattern)
  vim.cmd('cclose')
  open(path)
  vim.fn.cursor(1, 1)
  assert(vim.fn.search(pattern, 'c') > 0, pattern)
end

-- Each entry of the quickfix list as its place, and the word that is there.
local function note_list()
  note(vim.tbl_map(function(entry)
    vim.fn.bufload(entry.bufnr)
    local line = vim.fn.getbufline(entry.bufnr, entry.lnum)[1]
    local path = vim.fn.fnamemodify(vim.fn.bufname(entry.bufnr), ':.')
    return ('%s:%d:%s'):format(path, entry.lnum, line:sub(entry.col):match('^[%w_]*'))
  end, vim.fn.getqflist()))
end

local function note_definition()
  finish('textDocument/definition', vim.lsp.buf.definition)
  note(vim.fn.Here() .. ':' .. vim.fn.getline('.'):sub(vim.fn.col('.')):match('^[%w_]*'))
end

go('main.c', 'fill(2')
note_definition()

go('tank.c', 'int fill')
vim.cmd('normal! ggOvoid drain(void) { /* 😀😀 */ fill(-1); }')
vim.cmd('normal! o')
go('main.c', 'fill(2')
vim.cmd('normal! O/* é */ drain();')
go('main.c', 'drain')
note_definition()
go('main.c', 'fill(2')
note_definition()
finish('textDocument/references', vim.lsp.buf.references)
note_list()

go('tank.c', 'fill(int')
finish('callHierarchy/incomingCalls', vim.lsp.buf.incoming_calls)
note(vim.fn.Listed())
go('main.c', 'main')
finish('callHierarchy/outgoingCalls', vim.lsp.buf.outgoing_calls)
note(vim.tbl_map(function(entry) return entry.text end, vim.fn.getqflist()))

go('tank.c', 'void')
finish('textDocument/documentSymbol', vim.lsp.buf.document_symbol)
note(vim.fn.Listed())
go('tank.c', 'void')
finish('workspace/symbol', vim.lsp.buf.workspace_symbol, 'DRA')
note_list()

go('main.c', 'fill(2')
finish('textDocument/hover', vim.lsp.buf.hover)
local window = vim.b.lsp_floating_preview
note(table.concat(vim.api.nvim_buf_get_lines(vim.api.nvim_win_get_buf(window), 0, -1, true), ' '))
vim.api.nvim_win_close(window, true)

go('tank.c', 'void')
vim.cmd('write')
