import { Component, type ReactNode } from "react";
import { Button } from "../ui/Button.tsx";
import { Empty } from "../ui/Empty.tsx";

interface CrashGuardProps {
  /** What the children show. When it changes, they are tried again. */
  showing: string | null;
  /** Reports the crash, for children that have no room to say it in. */
  onCrash?: () => void;
  children: ReactNode;
}

interface CrashGuardState {
  showing: string | null;
  error?: Error;
}

export const CRASH_ADVICE = "Signalbox may have been out of reach, or just upgraded. Reload to try again.";

/** React offers error boundaries only as classes. The usual cause is a script that could not be fetched. */
export class CrashGuard extends Component<CrashGuardProps, CrashGuardState> {
  override state: CrashGuardState = { showing: this.props.showing };

  static getDerivedStateFromError(error: Error) {
    return { error };
  }

  static getDerivedStateFromProps({ showing }: CrashGuardProps, state: CrashGuardState) {
    return showing === state.showing ? null : { showing, error: undefined };
  }

  override componentDidCatch() {
    this.props.onCrash?.();
  }

  override render() {
    if (!this.state.error) return this.props.children;
    if (this.props.onCrash) return null;
    return (
      <Empty title="This screen could not be shown">
        <p>{this.state.error.message}</p>
        <p>{CRASH_ADVICE}</p>
        <Button onClick={() => location.reload()}>Reload</Button>
      </Empty>
    );
  }
}
