-- Open a file, print its first diagnostic as JSON, apply its fix and save.
local function wait_for(what, condition)
  assert(vim.wait(40000, condition, 20), "gave up waiting for " .. what)
end

vim.cmd("filetype on")
vim.cmd.edit(arg[1])
wait_for("a diagnostic", function() return #vim.diagnostic.get(0) > 0 end)

local shown = vim.diagnostic.get(0)[1]
local before = vim.fn.getline(shown.lnum + 1):sub(1, shown.col)
io.stdout:write(vim.json.encode({ line = shown.lnum + 1, column = vim.fn.strchars(before) + 1, message = shown.message }))

vim.api.nvim_win_set_cursor(0, { shown.lnum + 1, shown.col })
vim.lsp.buf.code_action({ apply = true, filter = function(action) return action.kind == "quickfix" and action.edit and not action.title:find("Ignore") end })
wait_for("the fix", function() return vim.bo.modified and #vim.diagnostic.get(0) == 0 end)
vim.cmd("silent wall")
