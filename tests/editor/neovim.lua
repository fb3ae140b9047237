-- Types a sleep, sees its diagnostic, applies the action and sees it go. .ci/editor runs this in a new project.

local function wait_for(what, condition)
  assert(vim.wait(60000, condition), "timed out waiting for " .. what)
end

vim.fn.writefile({
  "import { expect, test, vi } from 'vitest';",
  "import { start } from '@acme/queue';",
  "test('drains', async () => {",
  "  const queue = start();",
  "  queue.push('job');",
  "  expect(queue.done).toEqual(['job']);",
  "});",
}, "queue.test.ts")
vim.cmd("filetype on")
vim.cmd.edit("queue.test.ts")
wait_for("the server", function()
  return #vim.lsp.get_clients({ bufnr = 0 }) == 1
end)

vim.cmd("normal! 5Goawait new Promise((resolve) => setTimeout(resolve, 50));")
wait_for("a diagnostic", function()
  return #vim.diagnostic.get(0) > 0
end)
local shown = vim.diagnostic.get(0)
assert(#shown == 1 and shown[1].lnum == 5, vim.inspect(shown))
assert(shown[1].severity == vim.diagnostic.severity.WARN, "not a warning")
assert(shown[1].code:find("sleep-before-assert", 1, true), shown[1].code)

vim.lsp.buf.code_action({
  apply = true,
  filter = function(action)
    return action.title:find("not yet run", 1, true) ~= nil
  end,
})
local function text()
  return table.concat(vim.api.nvim_buf_get_lines(0, 0, -1, true), "\n")
end
wait_for("the edit", function()
  return text():find("await vi.waitFor(() => expect(queue.done).toEqual(['job'])", 1, true) ~= nil
end)
assert(not text():find("setTimeout"), text())
wait_for("the diagnostic to go", function()
  return #vim.diagnostic.get(0) == 0
end)
print("ok: Neovim\n")
