import { Component, type ReactNode } from "react";
import { Button } from "../ui/Button.tsx";
import { Empty } from "../ui/Empty.tsx";

/** React offers error boundaries only as classes. The usual cause is a screen's script that an upgrade replaced. */
export class CrashGuard extends Component<{ children: ReactNode }, { error?: Error }> {
  override state: { error?: Error } = {};

  static getDerivedStateFromError(error: Error) {
    return { error };
  }

  override render() {
    if (!this.state.error) return this.props.children;
    return (
      <Empty title="This screen could not be shown">
        <p>{this.state.error.message}</p>
        <p>If Signalbox has just been upgraded, reloading brings the new dashboard.</p>
        <Button onClick={() => location.reload()}>Reload</Button>
      </Empty>
    );
  }
}
