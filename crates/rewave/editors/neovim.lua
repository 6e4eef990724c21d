-- Starts `rewave lsp` for GPU code. Needs Neovim 0.7 or later, and 0.10 for inlay hints.
local client

vim.api.nvim_create_autocmd({ "BufReadPost", "BufNewFile" }, {
  pattern = { "*.ll", "*.llir", "*.s", "*.amdgcn", "*.hip", "*.cu", "*.cl", "*.c", "*.cpp" },
  callback = function(event)
    local config = { name = "rewave", cmd = { "rewave", "lsp" }, settings = { rewave = { engine = "native" } } }
    client = client or (vim.lsp.start or vim.lsp.start_client)(config)
    vim.lsp.buf_attach_client(event.buf, client)
    if vim.lsp.inlay_hint then
      vim.lsp.inlay_hint.enable(true, { bufnr = event.buf })
    end
    vim.api.nvim_create_autocmd({ "CursorHold", "TextChanged", "InsertLeave" }, {
      buffer = event.buf,
      callback = function()
        vim.lsp.codelens.refresh()
      end,
    })
  end,
})
