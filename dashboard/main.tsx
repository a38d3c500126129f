import "./ui/tokens.css";
import "./ui/base.css";
import "./ui/controls.css";
import "./ui/surfaces.css";
import { QueryClientProvider } from "@tanstack/react-query";
import { StrictMode } from "react";
import { createRoot } from "react-dom/client";
import { queryClient } from "./api/queries.ts";
import { App } from "./shell/App.tsx";
import { Toasts } from "./ui/Toasts.tsx";

const root = document.getElementById("root");
if (!root) throw new Error("index.html has no #root");

// Browsers offer none over plain http, except on loopback.
if ("serviceWorker" in navigator) navigator.serviceWorker.register("/sw.js").catch(console.error);

createRoot(root).render(
  <StrictMode>
    <QueryClientProvider client={queryClient}>
      <App />
      <Toasts />
    </QueryClientProvider>
  </StrictMode>,
);
