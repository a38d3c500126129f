import { expect, test } from "vitest";
import { classOf } from "../../../durable-objects/alerts/class.ts";

test.each([
  [
    "PR #34 open 78m",
    "PR #34 open 79m",
    "pr 34 open 1h 19m",
    "PR #34 open 2 hours and 5 minutes",
    "PR #34 open an hour",
  ],
  ["Disk on web-1 at 91%", "disk on WEB-1 at 100 %", "Disk  on web-1 at 91.5%"],
  ["1 job has failed", "2 jobs have failed", "1,204 jobs have failed", "1,204,000 jobs have failed"],
  ["1 retry", "12 retries"],
  ["1 process is stuck", "3 processes are stuck"],
  [
    "api.example.com answered 502 Bad Gateway",
    "api.example.com answered 503 Service Unavailable",
    "api.example.com answered 500",
  ],
  [
    "Deploy of a1b2c3d failed",
    "Deploy of 1234567 failed",
    "Deploy of ab20410304ff failed",
    "Deploy of 9fceb02d0ae598e95dc970b74767f19372d61af8 failed",
  ],
  [
    "No backup since 2041-03-04T09:00:00Z",
    "No backup since 2041-03-05 10:11:12 UTC",
    "No backup since Tue, Mar 5 2041 9:05 pm",
  ],
  ["Missing /backups/db-2041-03-04.tar", "Missing /backups/db-2041-03-05.tar"],
  ["Sync failed (attempt 1/3)", "Sync failed (attempt 2 of 3)", "Sync failed, attempt 3"],
  ["Queue depth=1532, lag=12.5s", "Queue depth=7, lag=300ms"],
  ["errors:12 on db2", "errors:7 on db2"],
  ["Memory 1.2GiB/4GiB", "Memory 900 MB/4GiB"],
  ["Request 3f2b8c1e-9d4a-4e6b-8a77-0c5d1e2f3a4b timed out", "Request 00000000-9d4a-4e6b-8a77-0c5d1e2f3a4b timed out"],
  ["Ticket 12 days old", "Ticket 13 days old"],
  ["Errors at 12/s", "Errors at 14.5/min"],
  ["No sync since 12/29/41", "No sync since 30-Dec-2041", "No sync since 31/Dec/2041:14:03:55 +0000"],
  ["Overloaded (req_011CSHoEeqs5C35K2UUqR7Fy)", "Overloaded (req_011CTxyAbcd5C35K2UUq0aZ1)"],
  ["磁盘使用率91%", "磁盘使用率92%"],
])("one class: %s", (...titles) => {
  expect(new Set(titles.map(classOf))).toEqual(new Set([classOf(titles[0])]));
});

test.each([
  ["PR #34 open 78m", "PR #35 open 78m", "Issue #34 open 78m"],
  ["PR 34 is stale", "PR 35 is stale"],
  ["#34 is stale", "#35 is stale", "acme/app#35 is stale"],
  ["web-1 is down", "web-2 is down", "web1 is down", "web2 is down", "webs is down", "web is down"],
  ["10.0.0.1 is down", "10.0.0.2 is down", "10.0.0.2:8080 is down", "10.0.0.2:81 is down"],
  ["db:5432 refuses", "db:5433 refuses", "localhost:80 refuses", "localhost:81 refuses"],
  ["Port 80 is closed", "Port 443 is closed"],
  ["/dev/sda1 is full", "/dev/sda2 is full"],
  ["GET /orders/17 fails", "GET /orders/18 fails"],
  ["i-0abc123def4567890 stopped", "i-0abc123def4567891 stopped"],
  ["node 2 is not ready", "node 3 is not ready"],
  ["Database 1 lags", "Database 2 lags", "Printer 1 is offline", "Printer 2 is offline"],
  ["MR !34 is stale", "MR !35 is stale", "worker[1] died", "worker[2] died", 'Port "80" shut', 'Port "81" shut'],
  ["order_id=17 failed", "order_id=18 failed", "userId: 17 is locked", "userId: 18 is locked"],
  ["fe80::1 fails", "fe80::2 fails"],
  ["сервер-1 упал", "сервер-2 упал", "café1 fails", "café2 fails"],
  ["Container 3f2b8c1e9d4a died", "Container 4f2b8c1e9d4b died"],
  ["Tenant 3f2b8c1e-9d4a-4e6b-8a77-0c5d1e2f3a4b failed", "Tenant 00000000-9d4a-4e6b-8a77-0c5d1e2f3a4b failed"],
  ["Сервер упал", "База упала", "🔥", "💥"],
])("different classes: %s", (...titles) => {
  expect(new Set(titles.map(classOf)).size).toBe(titles.length);
});
