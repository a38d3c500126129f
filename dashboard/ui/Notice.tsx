import type { ReactNode } from "react";
import { type Aspect, LampGlass } from "./Lamp.tsx";

interface NoticeProps {
  aspect: Aspect;
  title: string;
  children?: ReactNode;
  action?: ReactNode;
}

export function Notice({ aspect, title, children, action }: NoticeProps) {
  return (
    <div className="notice" data-aspect={aspect}>
      <div className="notice-text">
        <LampGlass aspect={aspect} />
        <div className="grow">
          {children ? <strong>{title}</strong> : title} {children}
        </div>
      </div>
      {action}
    </div>
  );
}
