/**
 * Plays systemctl, loginctl, journalctl and launchctl, which need a booted machine. It starts what a unit or a property
 * list says, with no variables but the file's. Arguments: its own folder, the program that it plays, and that one's.
 */
import { execFileSync, spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { appendFileSync, existsSync, openSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as delay } from "node:timers/promises";

const [folder, program, ...args] = process.argv.slice(2);
const [verb, ...operands] = args.filter((arg) => !arg.startsWith("--"));
const own = (name: string) => join(folder, name);
const read = (path: string) => (existsSync(path) ? readFileSync(path, "utf8") : undefined);

function refuse(message: string): never {
  console.error(message);
  process.exit(1);
}

function readUnit(name: string) {
  const unit = read(join(process.env.HOME, ".config/systemd/user", name)) ?? refuse(`Unit ${name} not found.`);
  writeFileSync(own(name), unit);
  const values = (key: string) =>
    Array.from(unit.matchAll(new RegExp(`^${key}=(.*)`, "gm")), ([, value]) => value.replaceAll("%%", "%"));
  const words = (value: string) => value.match(/"(\\.|[^"\\])*"/g).map((word) => JSON.parse(word));
  return {
    command: words(values("ExecStart")[0]).map((word) =>
      word.replace(/\$(\$|\{\w+\})/g, (_, what) => (what === "$" ? "$" : "")),
    ),
    cwd: values("WorkingDirectory")[0],
    env: Object.fromEntries(
      values("Environment")
        .flatMap(words)
        .map((word) => word.split(/=(.*)/)),
    ),
    output: values("StandardOutput")[0]?.replace("append:", "") ?? own("journal"),
    isOneshot: values("Type")[0] === "oneshot",
  };
}

function readPropertyList(path: string) {
  const script = "import json, plistlib, sys; print(json.dumps(plistlib.load(open(sys.argv[1], 'rb'))))";
  const list = JSON.parse(execFileSync("/usr/bin/python3", ["-c", script, path], { encoding: "utf8" }));
  writeFileSync(own(`${list.Label}.json`), JSON.stringify(list));
  const { Label: label, ProgramArguments: command, WorkingDirectory: cwd, EnvironmentVariables: env } = list;
  return { label, command, cwd, env, output: list.StandardOutPath, isOneshot: !list.KeepAlive };
}

async function start(name: string, { command: [file, ...rest], cwd, env, output, isOneshot }) {
  const log = openSync(output, "a");
  const child = spawn(file, rest, { cwd, env, stdio: ["ignore", log, log], detached: true });
  writeFileSync(own(`${name}.pid`), String(child.pid));
  if (!isOneshot) return child.unref();
  const [exitCode] = await once(child, "exit");
  writeFileSync(own(`${name}.exit`), String(exitCode));
  return exitCode;
}

function pidOf(name: string) {
  const pid = Number(read(own(`${name}.pid`)));
  const state = pid ? spawnSync("ps", ["-o", "stat=", "-p", String(pid)], { encoding: "utf8" }).stdout.trim() : "";
  return state && !state.startsWith("Z") ? pid : undefined;
}

async function stop(name: string) {
  const pid = pidOf(name);
  if (pid) process.kill(pid);
  for (let tries = 0; tries < 600 && pidOf(name); tries++) await delay(100);
  for (const ending of ["pid", "exit"]) rmSync(own(`${name}.${ending}`), { force: true });
}

async function systemctl([name]: string[]) {
  if (existsSync(own("absent"))) refuse("Failed to connect to bus: No medium found");
  if (["stop", "restart", "disable"].includes(verb)) await stop(name);
  if (verb === "restart") process.exitCode = await start(name, readUnit(name));
  if (verb !== "show" || !name) return;
  const pid = pidOf(name);
  console.log(
    `MainPID=${pid ?? 0}\n${pid ? "ActiveState=active\nSubState=running" : "ActiveState=inactive\nSubState=dead"}`,
  );
}

async function launchctl([target, path]: string[]) {
  const label = target.split("/")[2];
  if (verb === "bootstrap") {
    const job = readPropertyList(path);
    if (existsSync(own(`${job.label}.pid`))) refuse("Bootstrap failed: 5: Input/output error");
    await start(job.label, job);
  }
  if (!label || verb === "enable") return;
  if (!existsSync(own(`${label}.pid`))) refuse(`Could not find service "${label}" in domain`);
  if (verb === "bootout") return stop(label);
  const pid = pidOf(label);
  const state = pid ? `state = running\n\tpid = ${pid}` : "state = not running";
  console.log(`${target} = {\n\t${state}\n\tlast exit code = ${read(own(`${label}.exit`)) ?? "(never exited)"}\n}`);
}

appendFileSync(own("calls"), `${[program, ...args].join(" ")}\n`);
if (program === "systemctl") await systemctl(operands);
if (program === "launchctl") await launchctl(operands);
if (program === "journalctl") process.stdout.write(read(own("journal")) ?? "");
if (program === "loginctl" && verb === "show-user") console.log("Linger=no");
if (program === "loginctl" && verb === "enable-linger" && existsSync(own("strict"))) refuse("Access denied");
