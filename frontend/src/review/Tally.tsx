import { NativeSelect, Table, Text } from "@mantine/core";
import { Link } from "react-router";

import { counted } from "../shell/words";
import { Notation, Panel, Remarks } from "./parts";
import type { Review } from "./queries";
import type { Desk } from "./ReviewPage";

export function Tally(desk: Desk) {
  const { review } = desk;
  const { lines, findings, outside, cells } = review;
  const apart = findings.filter(({ clonal }) => !clonal);
  const unreviewed = cells.filter(({ checked_as }) => !checked_as).map(({ number }) => number);
  const mosaic = findings.filter(({ clonal, mosaicism }) => clonal && mosaicism);
  const row = (key: string, name: string, text: React.ReactNode, numbers: number[], last?: React.ReactNode) => (
    <Table.Tr key={key}>
      <Table.Th scope="row">{name}</Table.Th>
      <Table.Td>{text}</Table.Td>
      <Table.Td ta="right" fw={600}>
        {numbers.length}
      </Table.Td>
      <Table.Td>
        <Cells review={review} numbers={numbers} />
      </Table.Td>
      <Table.Td>{last}</Table.Td>
    </Table.Tr>
  );
  const dim = (text: string) => (
    <Text span inherit c="dimmed">
      {text}
    </Text>
  );
  return (
    <Panel title="Tally" beside={dim(counted(cells.length - unreviewed.length, "checked cell"))}>
      <Remarks tone="warning" label="Concerns" items={review.concerns} />
      {cells.length === 0 ? (
        <Text size="sm" c="dimmed">
          Add images or counts to the case, and accept each cell. Accepted cells are tallied here.
        </Text>
      ) : (
        <Table className="review-tally" verticalSpacing={6}>
          <Table.Thead>
            <Table.Tr>
              <Table.Td />
              <Table.Th>Karyotype or finding</Table.Th>
              <Table.Th ta="right">Cells</Table.Th>
              <Table.Th>Which</Table.Th>
              <Table.Th>{lines.length > 0 && "In the report"}</Table.Th>
            </Table.Tr>
          </Table.Thead>
          <Table.Tbody>
            {lines.map((line, index) =>
              row(
                `line ${index}`,
                `Line ${index + 1}`,
                <b>
                  <Notation>{line.karyotype}</Notation>
                </b>,
                line.cells,
                <Pictured {...desk} line={line} />,
              ),
            )}
            {[...mosaic, ...apart].map(({ name, cells, mosaicism }, index) =>
              row(
                `finding ${index}`,
                mosaicism ? `Level ${mosaicism}` : "Non-clonal",
                <Notation>{name}</Notation>,
                cells,
              ),
            )}
            {outside.length > 0 && row("outside", "In no line", dim("Only counted, or only non-clonal"), outside)}
            {unreviewed.length > 0 && row("unreviewed", "Unreviewed", dim("Left out until accepted"), unreviewed)}
          </Table.Tbody>
        </Table>
      )}
    </Panel>
  );
}

function Cells({ review, numbers }: { review: Review; numbers: number[] }) {
  return (
    <span className="review-cells">
      {review.cells
        .filter(({ number }) => numbers.includes(number))
        .map(({ id, number, has_image, checked_as, karyotype, count, culture }) => {
          const about = [
            checked_as ? `${karyotype || count}, ${checked_as}` : count !== null && `${count} found, unreviewed`,
            !has_image && "at the microscope",
            culture && `culture ${culture}`,
          ];
          const title = about.filter(Boolean).join(", ");
          return has_image ? (
            <Link key={id} to={`/cells/${id}`} title={title} aria-label={`Cell ${number}`}>
              {number}
            </Link>
          ) : (
            <span key={id} title={title}>
              {number}
            </span>
          );
        })}
    </span>
  );
}

/** Chooses the cell whose karyogram stands for a line. */
function Pictured({ review, writing, editable, line }: Desk & { line: Review["lines"][number] }) {
  const own = review.cells.filter(
    ({ number, has_image, checked_as }) => line.cells.includes(number) && has_image && checked_as !== "counted",
  );
  const isOwn = (cell: number) => own.some(({ id }) => id === cell);
  const chosen = writing.value("pictured");
  const shown = own.find(({ id }) => id === ((writing.unsaved && chosen.find(isOwn)) || line.pictured));
  if (!shown) return "No image";
  if (!editable) return `Cell ${shown.number}`;
  return (
    <NativeSelect
      aria-label={`Karyogram of ${line.karyotype}`}
      size="xs"
      w={88}
      data={own.map(({ id, number }) => ({ value: String(id), label: `Cell ${number}` }))}
      value={shown.id}
      onChange={({ target }) => writing.set("pictured", [...chosen.filter((id) => !isOwn(id)), Number(target.value)])}
    />
  );
}
