/** Made-up side projects, the busiest first, each with work of its own. */
export const projects: Record<string, string[]> = {
  Storefront: [
    "Keep the cart after sign-in",
    "Search ignores accents",
    "Send a receipt by email",
    "Load product photos lazily",
    "Show what is left in stock",
    "Refuse an expired coupon",
  ],
  "Recipe box": ["Scale a recipe by servings", "Import from a web page", "Convert cups to grams"],
  "Trail maps": ["Draw the elevation profile", "Keep tiles for offline use", "Export a route as GPX"],
  Invoicer: ["Number invoices without gaps", "Remind a client after 30 days", "Add a reverse-charge note"],
  "Habit tracker": ["A streak breaks at midnight UTC", "Add a weekly summary", "Reorder habits by dragging"],
  "Podcast feed": ["Add chapter marks", "Serve ranges of an episode"],
  "Docs site": ["Search the headings first", "Mend 14 broken links"],
  "Weather station": ["Drop impossible readings", "Chart the rainfall by week"],
  "Chess clock": ["Add Fischer increments", "Keep the screen awake"],
  "Photo backup": ["Resume a broken upload", "Skip exact duplicates"],
  Newsletter: ["Unsubscribe in one click", "Preview an issue in dark mode"],
  "Flash cards": ["Space reviews by recall", "Import a deck from CSV"],
  "Bus times": ["Show cancelled trips"],
  "Garden planner": ["Warn of a late frost"],
  "Link shortener": ["Count visits by day"],
  "Budget sheet": ["Split one payment in two"],
  "Home lab": ["Renew certificates earlier"],
  "Word game": ["Share a result as text"],
  "Reading list": ["Fetch covers by ISBN"],
  Portfolio: ["Add a page for talks"],
};

/** Work that any of them might have. */
export const chores = [
  "Update dependencies",
  "Mend a flaky test",
  "Halve the bundle's size",
  "Give the error page a way back",
  "Cache the slowest query",
  "Label the icon buttons",
  "Move to the current Node release",
  "Retry a failed webhook",
];
