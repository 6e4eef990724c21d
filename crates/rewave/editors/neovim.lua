-- Starts `rewave lsp` for GPU code. Needs Neovim 0.7 or later, and 0.10 for inlay hints.

local SOURCES = { "*.hip", "*.cu", "*.cl", "*.c", "*.cc", "*.cpp", "*.cxx" }
local OTHERS = { "*.ll", "*.llir", "*.s", "*.amdgcn" }
-- How long the cursor must rest before the server is told, in milliseconds.
local DELAY = 150

---@type integer?
local client_id
-- The buffers that hold source files.
---@type table<integer, boolean>
local is_source = {}
local moves = 0

local function send_cursor()
  local client = client_id and vim.lsp.get_client_by_id(client_id)
  if client and client.initialized and is_source[vim.api.nvim_get_current_buf()] then
    client.rpc.notify("rewave/cursor", vim.lsp.util.make_position_params(0, client.offset_encoding))
  end
end

local function send_cursor_at_rest()
  moves = moves + 1
  local move = moves
  vim.defer_fn(function()
    if move == moves then
      send_cursor()
    end
  end, DELAY)
end

---@param buffer integer
local function attach(buffer)
  client_id = client_id
    or (vim.lsp.start or vim.lsp.start_client)({
      name = "rewave",
      cmd = { "rewave", "lsp" },
      settings = { rewave = { engine = "auto" } },
      on_attach = send_cursor_at_rest,
    })
  vim.lsp.buf_attach_client(buffer, client_id)
  if vim.lsp.inlay_hint then
    vim.lsp.inlay_hint.enable(true, { bufnr = buffer })
  end
  vim.api.nvim_create_autocmd({ "CursorHold", "TextChanged", "InsertLeave" }, {
    buffer = buffer,
    callback = function()
      vim.lsp.codelens.refresh()
    end,
  })
end

vim.api.nvim_create_autocmd({ "BufReadPost", "BufNewFile" }, {
  pattern = OTHERS,
  callback = function(event)
    attach(event.buf)
  end,
})

vim.api.nvim_create_autocmd({ "BufReadPost", "BufNewFile" }, {
  pattern = SOURCES,
  callback = function(event)
    is_source[event.buf] = true
    attach(event.buf)
  end,
})

vim.api.nvim_create_autocmd({ "BufEnter", "CursorMoved", "CursorMovedI" }, {
  pattern = SOURCES,
  callback = send_cursor_at_rest,
})
