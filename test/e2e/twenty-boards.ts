import type { ControlPlane } from "../support/control-plane.ts";
import { fillBusyBoard } from "./busy-board.ts";

const names =
  "Blog, Recipes, Invoices, Podcast feed, Weather station, Chess clock, Docs site, Newsletter, Photo archive, " +
  "Budget, Link shortener, Trail maps, Home automation with a rather long name, Résumé, Flash cards, Status bot, " +
  "Garden planner, Bike log, Dotfiles";

/** The busy Storefront and nineteen quieter boards, with one of everything that an inbox can hold. */
export async function fillTwentyBoards(plane: ControlPlane): Promise<void> {
  const { api } = plane;
  await fillBusyBoard(plane);
  for (const [index, name] of names.split(", ").entries()) {
    const { slug } = await api.createBoard({ name });
    if (index < 15) await api.claim({ slug, runner: "workshop" });
    if (index % 3 === 0) await api.createTicket({ slug, title: `Update the dependencies of ${name}`, status: "Todo" });
  }

  await api.haltBoard({ slug: "podcast-feed", reason: "Moving to a new host" });
  const body = "3 probes in a row got 502 from the origin.";
  await api.raiseAlert({ board: "weather-station", title: "The forecast page is down", severity: "critical", body });

  await api.updateMember({ slug: "invoices", name: "programmer", profile: { autonomy: "ask" } });
  const description = "Add the **VAT number** to each invoice, and round as the cart does.";
  await api.createTicket({ slug: "invoices", title: "Show VAT", description, status: "Todo", assignee: "programmer" });
  await api.createTicket({ slug: "blog", title: "Proofread the launch post", status: "Review" });

  await api.createTicket({ slug: "budget", title: "Which bank export do we read?", status: "Blocked" });

  const { id } = await api.createTicket({ slug: "recipes", title: "Scale the ingredients" });
  const { token } = await api.createToken({ name: "importer", role: "editor" });
  const question = "@owner should half an egg be rounded up or down?";
  await plane.apiFor(token).createComment({ slug: "recipes", id, body: question });
}
