import { useSearchParams } from "wouter";

/** One value of the address's query. Empty stands for none, and a change makes no entry in the history. */
export function useParam(name: string) {
  const [search, setSearch] = useSearchParams();
  const set = (value: string) =>
    setSearch(
      (current) => Object.entries({ ...Object.fromEntries(current), [name]: value }).filter(([, chosen]) => chosen),
      { replace: true },
    );
  return [search.get(name) ?? "", set] as const;
}
