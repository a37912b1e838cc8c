import { NativeSelect, type NativeSelectProps } from "@mantine/core";
import { useQuery } from "@tanstack/react-query";

import { assigneesQuery, type Case } from "./queries";

/** Its value is a member's id, or "" for nobody. A case keeps an assignee who has since left. */
export function AssigneeSelect({ of, ...props }: NativeSelectProps & { of?: Case }) {
  const members = useQuery(assigneesQuery).data ?? [];
  const former = of?.assignee && !members.some(({ id }) => id === of.assignee);
  const all = former ? [{ id: of.assignee, name: of.assignee_name }, ...members] : members;
  const data = [{ value: "", label: "Nobody" }, ...all.map(({ id, name }) => ({ value: String(id), label: name }))];
  return <NativeSelect data={data} {...props} />;
}
