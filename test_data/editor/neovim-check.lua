-- Edits gather.cl and scale.ll in a Neovim that has loaded editors/neovim.lua, and exits with 0 if the
-- server's answers are right.

local function eventually(what, holds)
  -- `vim.wait` never times out if its condition waits too.
  local deadline = os.time() + 120
  while not holds() do
    assert(os.time() < deadline, "never saw " .. what)
    vim.wait(50)
  end
end

local function ask(method, params)
  params.textDocument = vim.lsp.util.make_text_document_params()
  local _, answer = next(vim.lsp.buf_request_sync(0, method, params, 60000) or {})
  return answer and answer.result
end

local function sees_lens(part)
  eventually(part, function()
    return vim.inspect(ask("textDocument/codeLens", {})):find(part, 1, true) ~= nil
  end)
end

local function sees_error(line, part)
  eventually(part, function()
    local found = vim.diagnostic.get(0)[1]
    return found ~= nil and found.lnum == line and found.message:find(part, 1, true) ~= nil
  end)
end

local function open(name)
  vim.cmd("edit! " .. name)
  eventually("the server", function()
    local _, client = next((vim.lsp.get_clients or vim.lsp.get_active_clients)())
    return client ~= nil and client.initialized
  end)
end

-- Gives a list that gains each place that the server is told of.
local function watch_cursors()
  local cursors = {}
  local _, client = next((vim.lsp.get_clients or vim.lsp.get_active_clients)())
  local notify = client.rpc.notify
  client.rpc.notify = function(method, params)
    if method == "rewave/cursor" then
      table.insert(cursors, params.textDocument.uri:match("[^/]*$") .. ":" .. params.position.line)
    end
    return notify(method, params)
  end
  return cursors
end

local function check()
  open("scale.ll")
  sees_lens("VGPR 71,")
  vim.cmd("%s/v70/v100/")
  sees_lens("waves 7 -> 4")
  vim.cmd("%s/mul/mu/")
  sees_error(4, "mu")

  local cursors = watch_cursors()
  open("gather.cl")
  eventually("the cursor of a new buffer", function()
    return #cursors > 0
  end)
  for line = 2, 5 do
    vim.api.nvim_win_set_cursor(0, { line, 0 })
    vim.cmd("doautocmd CursorMoved")
  end
  eventually("the cursor at rest", function()
    return #cursors > 1
  end)
  assert(vim.deep_equal(cursors, { "gather.cl:0", "gather.cl:4" }), vim.inspect(cursors))

  sees_lens("llvm: VGPR")
  sees_lens("scratch 68,")
  local hover = ask("textDocument/hover", { position = { line = 3, character = 14 } })
  assert(hover.contents.value:find("Scratch"), hover.contents.value)
  local code = ask("rewave/machineCode", { ["function"] = "gather" })
  assert(vim.inspect(code):find("line = 6"), "the store has no line")
  vim.cmd([[%s/\* SCALE/* SCALE * 2/]])
  sees_lens("scratch 68 -> 132,")
  vim.cmd("%s/pick(/peck(/")
  sees_error(6, "peck")
  sees_lens("132,")
  vim.cmd("%s/peck(/pick(/")

  vim.cmd("split tile.h | %s/16/32/ | write | close")
  sees_lens("scratch 132 -> 260,")

  -- The server learns of these with no help from the editor.
  vim.fn.mkdir("include")
  vim.fn.rename("tile.h", "include/tile.h")
  sees_error(1, "file not found")
  vim.fn.writefile({ "[clang]", "flags = ['-DSCALE=2', '-Iinclude']" }, "rewave.toml")
  sees_lens("scratch 260 -> 516,")
  vim.fn.writefile(vim.tbl_map(function(line)
    return (line:gsub("32", "8"))
  end, vim.fn.readfile("include/tile.h")), "tile.h")
  sees_lens("scratch 516 -> 132,")
end

local ok, problem = pcall(check)
io.stderr:write(ok and "" or problem .. "\n")
vim.cmd(ok and "qall!" or "cquit")
