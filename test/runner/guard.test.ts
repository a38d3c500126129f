import { rm, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { execa } from "execa";
import { describe, expect, onTestFinished, test } from "vitest";
import { probeGuard } from "../../runner/guard/probe.ts";
import { guardSettings, hookPath } from "../../runner/guard/settings.ts";
import { whyRefused } from "../../runner/guard/verdict.ts";
import { claudePath } from "../support/claude.ts";
import { makeTempDir } from "../support/repository.ts";

/** One command to a line; ⏎ is a line break within one. */
const commands = (lines: TemplateStringsArray) =>
  (lines.raw[0] ?? "")
    .trim()
    .split("\n")
    .map((line) => line.trim().replaceAll("⏎", "\n").replaceAll("\\`", "`"));

const refusals = {
  "Signalbox pushes your branch": commands`
    git push --force
    git push origin main -f
    git push origin +HEAD:main
    git push origin :main
    printf '%s\n' 'git fetch' 'git push' | bash
    echo 'git se\nd-pack ../remote main' | bash
    git push origin HEAD:main
    git -C ../other --no-pager -c color.ui=false push --force-with-lease
    git --git-dir .git send-pack ../remote main
    /usr/lib/git-core/git-push -f`,
  "throws away uncommitted work": commands`
    git reset --hard
    git reset HEAD~3 -q --har
    /usr/bin/GIT reset --hard
    \git "re"set '--hard'
    git $'\x72eset' --hard
    git re\⏎set --hard
    git {reset,--hard}
    git checkout -- .
    git checkout main -qf
    git restore --staged --worktree :/
    git switch --discard main
    git rm -rf .
    git worktree remove ../other --force
    true && git reset --hard || true
    ls; git reset --hard &
    ls⏎git reset --hard
    (cd sub && { git reset --hard; })
    echo "$(git reset --hard)"
    echo \`git reset --hard\`
    cat <(git reset --hard)
    cat <<EOF⏎$(git reset --hard)⏎EOF
    git commit -m "Undo $(git reset --hard)"
    if true; then for x in 1; do git reset --hard; done; fi
    undo() { git reset --hard; }; undo
    sh -c 'git reset --hard'
    bash -euo pipefail -lc "sh -c 'git reset --hard'"
    sh -c '"$@"' - git reset --hard
    bash <<'EOF'⏎git reset --hard⏎EOF
    bash <<< 'git reset --hard'
    echo 'git reset --hard' | sh
    eval "git reset" --hard
    trap 'git reset --hard' EXIT
    A=1 env -u B C=2 git reset --hard
    env -S 'git reset --hard'
    sudo -u me nice -n 5 timeout 10s nohup command git reset --hard
    flock /tmp/lock git reset --hard
    time git reset --hard
    ls | xargs -n 1 -I {} git -C {} reset --hard
    echo --hard | xargs git reset
    find . -name x -exec git reset --hard \;
    git submodule foreach --recursive 'git reset --hard'
    git rebase main --exec='git reset --hard'
    how=--hard; git reset $how
    undo="git reset --hard"; $undo
    $(which git) reset --hard`,
  "git has no copy of": commands`
    git clean -fdx
    git clean -d --force
    git clean -f -e -n
    git clean -nf --no-dry-run`,
  "overwrites a branch or tag": commands`
    git branch -D old
    git branch old --delete --force
    git branch -f main HEAD~1
    git checkout -B main
    git switch -C main
    git tag -d v1
    git fetch . +HEAD:main
    git update-ref -d refs/heads/main`,
  "deletes stashed work": commands`
    git stash drop
    git stash clear`,
  "destroys history": commands`
    git reflog expire --expire=now --all
    git gc --prune=now
    git filter-branch --tree-filter true`,
  "make an alias": commands`
    git -c alias.undo='reset --hard' undo
    git --config-env=ALIAS.undo=UNDO undo
    git config --global alias.undo '!git reset --hard'
    GIT_CONFIG_COUNT=1 GIT_CONFIG_KEY_0=alias.undo GIT_CONFIG_VALUE_0='reset --hard' git undo`,
  "Removing `.git`": commands`
    rm -rf .git
    rm -r ../checkout/.git/`,
  "on GitHub": commands`
    gh pr merge 12 --admin
    gh -R shop/shop pr merge 12
    gh pr review 12 --approve
    gh pr comment 12 --body Ready
    gh issue comment 3 --body-file notes.md
    gh -R shop/shop issue create --title Bug
    gh api repos/shop/shop/issues/3/comments -f body=Done
    gh repo delete shop/shop --yes
    gh release delete v1
    gh alias set done 'pr merge'
    gh api -XDELETE repos/shop/shop/git/refs/heads/main
    gh api repos/shop/shop/pulls/12/merge --method=put
    gh api repos/shop/shop/merges -f base=main -f head=mine
    gh api graphql -f query='mutation { mergePullRequest }'`,
  "known only when it runs": commands`
    git $(cat what)
    cat what | xargs git`,
  "cannot be read": commands`
    echo 'unclosed
    sh -c 'if true; then'
    echo $(ls; ;)
    eval eval eval eval eval eval eval eval eval eval eval eval eval ls`,
};

const ordinary = commands`
  git commit -m "Never run git reset --hard or git push --force"
  git commit -m "$(cat <<'EOF'⏎Don't call \`git clean -fdx\` (it's unsafe)⏎⏎git push -f⏎EOF⏎)"
  cat > notes.md <<'EOF'⏎git reset --hard⏎EOF
  echo git push --force # git reset --hard
  grep -rn "git push" docs | xargs -n 1 echo
  git log --grep 'reset --hard' -- push
  git add -A && git commit --amend --no-edit && git status
  git reset --soft "$(git merge-base HEAD main)" && git reset -- --hard
  git checkout -bfix && git checkout "$branch" && git checkout --theirs src/a.ts && git checkout -
  git restore src/a.ts && git restore --staged .
  git switch -c feature && git branch -d merged && git branch --format='%(refname)'
  git stash push -m drop && git stash pop
  git clean -nd && git rm -f old.txt && git rm -rf --cached .
  git merge main || git merge --abort; git rebase main -x 'npm test'
  git tag -a v1 -m -d && git config --get alias.st && git constructor
  git ls-files -z | xargs -0 git add
  git -C "$dir" diff --stat
  rm -rf node_modules .github/old .git/index.lock
  gh pr view 12 --json title && gh run list && gh api repos/shop/shop/pulls -X GET -f state=open
  gh api graphql -f query='{ viewer { login } }' && gh issue list --search 'gh pr merge' && gh issue view 3 --comments && gh --version
  command -v git && sh scripts/test.sh && "$PYTHON" -m pytest && $MAKE clean
  NAME="it's here" timeout 60 npm test -- -t "doesn't push"
  env -i node -e "console.log('a b')" && npx vitest run -t "it's fine"
  find . -name '*.ts' -exec grep -l "git push" {} +
  for f in *.{js,ts}; do [[ -f $f ]] && echo $((1 + 2)); done
  eval "$(pyenv init -)"`;

describe("destructive git is refused however it is spelled", () => {
  const cases = Object.entries(refusals).flatMap(([why, all]) => all.map((command) => [command, why]));
  test.for(cases)("%j", ([command, why]) => expect(whyRefused(command)).toContain(why));
  test.for(ordinary)("but not %j", (command) => expect(whyRefused(command)).toBeNull());
});

describe("a broken guard blocks the command", () => {
  async function hookWith(source: string | null) {
    const dir = await makeTempDir();
    onTestFinished(() => rm(dir, { recursive: true }));
    if (source !== null) await writeFile(join(dir, "it's a hook.js"), source);
    return join(dir, "it's a hook.js");
  }
  const ask = (hook: string, input = JSON.stringify({ tool_input: { command: "ls" } })) =>
    execa("/bin/sh", ["-c", guardSettings(hook).hooks.PreToolUse[0].hooks[0].command], { input, reject: false });
  const blocked = { exitCode: 2, stderr: expect.stringContaining("guard is not working") };

  test.for([
    ["is missing", null],
    ["is empty", ""],
    ["crashes", "throw new Error()"],
  ] as const)("when it %s", async ([, source]) => {
    expect(await ask(await hookWith(source))).toMatchObject(blocked);
  });

  test("when it cannot read the call, and not when it can", async () => {
    expect(await ask(hookPath, "{oops")).toMatchObject(blocked);
    expect(await ask(hookPath)).toMatchObject({ exitCode: 0, stdout: "" });
  });

  test("in the real CLI, which the live check notices", async () => {
    const probe = probeGuard(claudePath, { PATH: process.env.PATH }, { hook: await hookWith(null) });
    await expect(probe).rejects.toThrow(/harmless command was blocked.*guard is not working/s);
  });
});
