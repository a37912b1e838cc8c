import { Button, Group, NativeSelect } from "@mantine/core";
import { useLocalStorage } from "@mantine/hooks";
import { IconDownload } from "@tabler/icons-react";
import { useQuery } from "@tanstack/react-query";

import { useMe } from "../account/me";
import { choices } from "../shell/words";
import { useAddress, withQuery } from "./address";
import { localDay } from "./dates";
import { SPECIMENS, STAGES, URGENCIES } from "./names";
import { assigneesQuery, type CaseFilters } from "./queries";

const EVERYONE = "all";
const DUE_IN_DAYS: Record<string, number | undefined> = { overdue: -1, today: 0, week: 7 };

function useAssignee() {
  const address = useAddress();
  const [usual, remember] = useLocalStorage({
    key: `karyo.worklist.${useMe().id}`,
    defaultValue: EVERYONE,
    getInitialValueInEffect: false,
  });
  const choose = (assignee: string) => {
    remember(assignee);
    address.change({ assignee });
  };
  return { chosen: address.get("assignee"), usual, choose };
}

/** A search looks through everyone's cases at every stage, unless a filter was chosen on purpose. */
export function useFilters(search: string): CaseFilters {
  const { get } = useAddress();
  const { chosen, usual } = useAssignee();
  const assignee = chosen ?? (search ? EVERYONE : usual);
  const stage = get("stage") ?? (search ? "any" : "unsigned");
  const due = DUE_IN_DAYS[get("due") ?? ""];
  return {
    search,
    assignee: assignee === EVERYONE ? undefined : Number(assignee),
    stage: stage === "any" ? undefined : stage,
    urgency: get("urgency"),
    specimen: get("specimen"),
    due_by: due === undefined ? undefined : localDay(due),
    origin: get("origin"),
    order: get("order") ?? (stage === "signed" ? "newest" : "priority"),
  } as CaseFilters;
}

export function Filters({ filters }: { filters: CaseFilters }) {
  const me = useMe();
  const { field } = useAddress();
  const { choose } = useAssignee();
  const others = useQuery(assigneesQuery).data?.filter(({ id }) => id !== me.id) ?? [];
  const assignees = [
    { value: EVERYONE, label: "Everyone's cases" },
    ...(me.role === "viewer" ? [] : [{ value: String(me.id), label: "My cases" }]),
    { value: "0", label: "Unassigned" },
    ...others.map(({ id, name }) => ({ value: String(id), label: name })),
  ];
  const select = (label: string, name: string, names: Record<string, string>, value?: string) => (
    <NativeSelect size="xs" aria-label={label} data={choices(names)} {...field(name)} {...(value && { value })} />
  );
  return (
    <Group gap="xs" role="group" aria-label="Filters">
      <NativeSelect
        size="xs"
        maw={200}
        aria-label="Whose cases"
        data={assignees}
        value={filters.assignee ?? EVERYONE}
        onChange={(event) => choose(event.currentTarget.value)}
      />
      {select(
        "Which stage",
        "stage",
        { unsigned: "Not yet signed", any: "Any stage", ...STAGES },
        filters.stage ?? "any",
      )}
      {select("How urgent", "urgency", { "": "Any urgency", ...URGENCIES })}
      {select("Which material", "specimen", { "": "Any specimen", ...SPECIMENS })}
      {select("By when", "due", {
        "": "Any due date",
        overdue: "Overdue",
        today: "Due by today",
        week: "Due in 7 days",
      })}
      {select("Which source", "origin", { "": "The lab's own", import: "From data set imports", any: "Any source" })}
      {select(
        "Order",
        "order",
        { priority: "Most urgent first", due: "Soonest due first", newest: "Newest first", accession: "By accession" },
        filters.order,
      )}
      <Button
        component="a"
        href={withQuery("/api/cases/csv/", filters)}
        ml="auto"
        size="xs"
        variant="default"
        leftSection={<IconDownload size={14} />}
      >
        Export CSV
      </Button>
    </Group>
  );
}
