import { Autocomplete, Divider, Group, NativeSelect, NumberInput, Text, TextInput } from "@mantine/core";
import { useForm, type UseFormReturnType } from "@mantine/form";

import { api, type Schemas, unwrap } from "../api/client";
import { type Cell, refreshCases } from "../cases/queries";
import { Form } from "../shell/Form";
import { choices } from "../shell/words";

export const PLACE = { slide: "Slide", culture: "Culture", colony: "Colony", coordinates: "Coordinates" } as const;
const LEVELS = { counted: "Counted", analysed: "Analysed" };
const REASONS = [
  "Broken spread",
  "Too many overlaps",
  "Poor banding",
  "Out of focus",
  "More than one cell",
  "Same cell as another",
];

type Change = Schemas["PatchedCellChangeRequest"];
type Detail = keyof typeof PLACE;
const DETAILS = Object.keys(PLACE) as Detail[];

export async function changeCells(cells: Cell[], body: Change) {
  try {
    for (const { id } of cells) await unwrap(api.PATCH("/api/cells/{id}/", { params: { path: { id } }, body }));
  } finally {
    await refreshCases();
  }
}

interface Props {
  cells: Cell[];
  onClose: () => void;
}

export function RejectForm({ cells, onClose }: Props) {
  const form = useForm({
    initialValues: { rejection: "" },
    validate: { rejection: (text) => (text.trim() ? null : "Give a reason.") },
  });
  const action = cells.length > 1 ? "Reject cells" : "Reject cell";
  return (
    <Form form={form} submit={(body) => changeCells(cells, body).then(onClose)} action={action} onCancel={onClose}>
      <Text size="sm">A rejected cell stays in the gallery and can be taken back. It counts toward no result.</Text>
      <Autocomplete
        label="Reason"
        data={REASONS}
        maxLength={200}
        openOnFocus={false}
        data-autofocus
        {...form.getInputProps("rejection")}
      />
    </Form>
  );
}

/** For several cells it sends only what was typed, so that each keeps its other details. */
export function PlaceForm({ cells, onClose }: Props) {
  const shared = (detail: Detail) => new Set(cells.map((cell) => cell[detail]));
  const initial = (detail: Detail) => (shared(detail).size === 1 ? [...shared(detail)].join() : "");
  const form = useForm({ initialValues: Object.fromEntries(DETAILS.map((detail) => [detail, initial(detail)])) });
  const save = (values: typeof form.values) =>
    changeCells(cells, Object.fromEntries(Object.entries(values).filter(([name]) => form.isDirty(name)))).then(onClose);
  return (
    <Form form={form} submit={save} action="Save" onCancel={onClose}>
      <PlaceFields form={form} mixed={DETAILS.filter((detail) => shared(detail).size > 1)} />
    </Form>
  );
}

function PlaceFields<Values extends object>({ form, mixed }: { form: UseFormReturnType<Values>; mixed?: Detail[] }) {
  return (
    <Group grow align="flex-start">
      {DETAILS.map((detail) => (
        <TextInput
          key={detail}
          label={PLACE[detail]}
          placeholder={mixed?.includes(detail) ? "Various" : undefined}
          data-autofocus={(mixed && detail === "slide") || undefined}
          {...form.getInputProps(detail)}
        />
      ))}
    </Group>
  );
}

interface CountProps {
  caseId: number;
  /** The count to correct. */
  cell?: Cell;
  /** The latest count, whose slide and culture the next most likely shares. */
  after?: Cell;
  onClose: () => void;
}

export function CountForm({ caseId, cell, after = cell, onClose }: CountProps) {
  const form = useForm({
    initialValues: {
      level: (cell?.level ?? "counted") as Schemas["MicroscopeLevelEnum"],
      // Never 46 by default: the form must not suggest a normal cell.
      count: cell?.count ?? ("" as const),
      sex_chromosomes: cell?.sex_chromosomes ?? "",
      findings: cell?.findings ?? "",
      slide: after?.slide ?? "",
      culture: after?.culture ?? "",
      colony: cell?.colony ?? "",
      coordinates: cell?.coordinates ?? "",
      copies: 1,
    },
  });
  const save = async ({ count, ...rest }: typeof form.values) => {
    const body = { ...rest, count: Number(count) };
    if (cell) await changeCells([cell], body);
    else
      await unwrap(api.POST("/api/cases/{id}/counts/", { params: { path: { id: caseId } }, body })).then(refreshCases);
    onClose();
  };
  return (
    <Form form={form} submit={save} action={cell ? "Save" : "Add to the case"} onCancel={onClose}>
      <Group grow align="flex-start">
        <NumberInput
          label="Chromosomes"
          required
          allowDecimal={false}
          data-autofocus
          {...form.getInputProps("count")}
        />
        <TextInput label="Sex chromosomes" {...form.getInputProps("sex_chromosomes")} />
        <NativeSelect label="Level" data={choices(LEVELS)} {...form.getInputProps("level")} />
        {!cell && (
          <NumberInput label="Cells like this" min={1} allowDecimal={false} {...form.getInputProps("copies")} />
        )}
      </Group>
      <TextInput
        label="Findings"
        description="In ISCN, such as -7,del(20)(q11.2q13.1). For an analysed cell they must account for the count."
        {...form.getInputProps("findings")}
      />
      <Divider label="Where it lies" labelPosition="left" />
      <PlaceFields form={form} />
    </Form>
  );
}
