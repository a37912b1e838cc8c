import { Anchor, Button, Code, SimpleGrid, Table, Text } from "@mantine/core";
import { useQuery } from "@tanstack/react-query";
import { Link, useParams } from "react-router";

import { useCanWrite, useMe } from "../../account/me";
import { hasStatus, type Schemas } from "../../api/client";
import { SPECIMENS } from "../../cases/names";
import { List } from "../../shell/List";
import { NotFound } from "../../shell/NotFound";
import { Page } from "../../shell/Page";
import { Pending } from "../../shell/Pending";
import { counted, day, moment } from "../../shell/words";
import { ClassBars } from "../Bars";
import { listed, REVIEWS, SIDES, STAINS } from "../names";
import { Caution, Hint, Section, Working } from "../parts";
import { type Version, versionQuery } from "../queries";
import { Comparison } from "./Comparison";
import { Exports } from "./Exports";

const COLUMNS = {
  patients: "Patients",
  cases: "Cases",
  cells: "Cells",
  male_cells: "With a Y",
  abnormal_cells: "Abnormal",
  crops: "Loose crops",
  chromosomes: "Chromosomes",
} as const;

export function VersionPage() {
  const query = useQuery(versionQuery(Number(useParams().versionId)));
  const canWrite = useCanWrite();
  const isAdmin = useMe().role === "admin";
  if (hasStatus(query.error, 404)) return <NotFound />;
  if (!query.data) return <Pending query={query} />;

  const version = query.data;
  const { card } = version;
  return (
    <Page
      title={`${version.dataset_name}, version ${version.number}`}
      beside={version.finished_at && <Hint>Frozen {moment(version.finished_at)}</Hint>}
      actions={
        <>
          <Button variant="default" component={Link} to={`/datasets/${version.dataset}/versions`}>
            All versions
          </Button>
          {card && isAdmin && (
            <Button component={Link} to={`/training?new=${version.id}`}>
              Train a model
            </Button>
          )}
        </>
      }
    >
      <Working on={version} doing="Freezing" />
      {card && (
        <>
          <Card version={version} card={card} />
          <SimpleGrid cols={{ base: 1, md: 2 }}>
            {canWrite && <Exports version={version} />}
            <Comparison key={version.id} version={version} />
          </SimpleGrid>
        </>
      )}
    </Page>
  );
}

function Card({ version, card }: { version: Version; card: Schemas["VersionCard"] }) {
  const names = Object.keys(COLUMNS) as (keyof typeof COLUMNS)[];
  return (
    <>
      {[...card.leaks, ...card.warnings].map((text) => (
        <Caution key={text}>{text}</Caution>
      ))}
      {version.missing > 0 && (
        <Caution>
          Incomplete: it lacks {counted(version.missing, "image")}, erased or barred since it was frozen.
        </Caution>
      )}
      <Text size="sm" className="wraps">
        Content hash <Code>{version.digest}</Code>
      </Text>
      <Hint>
        {[
          chosenBy(version.criteria),
          listed(
            `Split by ${version.grouping}`,
            `seed ${version.seed}`,
            `${version.folds} folds outside the test side`,
            card.duplicate_sets && `${counted(card.duplicate_sets, "set")} of duplicates kept together`,
          ),
          listed(
            card.masks_by_people && `${counted(card.masks_by_people, "mask")} from people`,
            card.masks_by_model && `${counted(card.masks_by_model, "mask")} made by a model`,
            card.boxes_only && `${counted(card.boxes_only, "chromosome")} with a box alone`,
          ),
        ].join("\n")}
      </Hint>
      <List columns={["Side", ...Object.values(COLUMNS)]}>
        {[...card.sides, card.whole].map((side) => (
          <Table.Tr key={side.name} fw={side === card.whole ? 600 : undefined}>
            <Table.Td>{SIDES[side.name]}</Table.Td>
            {names.map((name) => (
              <Table.Td key={name}>{side[name].toLocaleString()}</Table.Td>
            ))}
          </Table.Tr>
        ))}
      </List>
      {version.left_out.length > 0 && (
        <Section title="Left out">
          <Hint>
            A shared patient or a duplicate links each group to both the test side and another of earlier versions.
          </Hint>
          {version.left_out.map(({ images, cases }, index) => (
            <Text key={index} size="sm">
              {counted(images, "image")}
              {cases.map(({ id, accession }) => (
                <Anchor key={id} component={Link} to={`/cases/${id}`} inherit ml="sm">
                  {accession}
                </Anchor>
              ))}
            </Text>
          ))}
        </Section>
      )}
      <Section title="Class balance">
        <ClassBars classes={card.whole.classes} />
      </Section>
    </>
  );
}

function chosenBy(criteria: Schemas["Criteria"]): string {
  return listed(
    REVIEWS[criteria.review],
    criteria.cases.length && counted(criteria.cases.length, "named case"),
    criteria.specimens.map((each) => SPECIMENS[each]).join(" or "),
    criteria.stains.map((each) => STAINS[each]).join(" or "),
    criteria.tags.length && `tagged ${criteria.tags.join(" or ")}`,
    criteria.imports.length && `from import ${criteria.imports.join(" or ")}`,
    criteria.added_from && `added from ${day(criteria.added_from)}`,
    criteria.added_until && `added until ${day(criteria.added_until)}`,
  );
}
