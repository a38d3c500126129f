import { ArrowLeft } from "lucide-react";
import { Link } from "wouter";

/** Screens share one scrolling box, so a page that is opened from far down a list would start far down too. */
const showTop = (link: HTMLElement | null) => void link?.closest(".screen")?.scrollTo({ top: 0 });

/** The head of a page that a list leads to. */
export function BackLink({ href, children }: { href: string; children: string }) {
  return (
    <Link href={href} className="button back" data-look="quiet" ref={showTop}>
      <ArrowLeft />
      {children}
    </Link>
  );
}
