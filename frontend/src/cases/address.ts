import { useSearchParams } from "react-router";

/** A list's filters live in the page's address, so that Back returns to them and other pages can link to them. */
export function useAddress() {
  const [params, setParams] = useSearchParams();
  const changed = (changes: Record<string, string>) =>
    withQuery("", { ...Object.fromEntries(params), page: "", ...changes });
  const change = (changes: Record<string, string>) => setParams(changed(changes), { replace: true });
  const field = (name: string) => ({
    value: params.get(name) ?? "",
    onChange: (event: { currentTarget: { value: string } }) => change({ [name]: event.currentTarget.value }),
  });
  return { get: (name: string) => params.get(name) ?? undefined, changed, change, field };
}

export function withQuery(path: string, query: object): string {
  const given = Object.entries(query).filter(([, value]) => value !== undefined && value !== "");
  return `${path}?${new URLSearchParams(given.map(([name, value]) => [name, String(value)])).toString()}`;
}
