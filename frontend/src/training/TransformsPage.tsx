import { Button, Group, Paper, Select, Skeleton } from "@mantine/core";
import { IconArrowsShuffle } from "@tabler/icons-react";
import { useQuery } from "@tanstack/react-query";
import { useState } from "react";

import { Hint } from "../datasets/parts";
import { Page } from "../shell/Page";
import { Problem } from "../shell/Problem";
import { NoVersion } from "./NoVersion";
import { useVersions, VersionSelect } from "./parts";
import { type Class, transformsQuery } from "./queries";

const CLASSES = [...Array.from({ length: 22 }, (_, at) => String(at + 1)), "X", "Y"];
const ROWS = [0, 1, 2, 3];

export function TransformsPage() {
  const versions = useVersions();
  const [chosen, choose] = useState<string | null>(null);
  const [chromosome, setChromosome] = useState<Class>("1");
  const [first, setFirst] = useState(0);
  const version = chosen ? Number(chosen) : versions?.[0]?.id;
  return (
    <Page title="Transforms">
      <Hint>
        What the ensemble recipes train on, shown on your own chromosomes. CDA rotates and shifts a chromosome, STR
        straightens a bent one, and FT filters its frequencies in three ways.
      </Hint>
      {versions?.length === 0 && <NoVersion />}
      {version && (
        <>
          <Group align="end" gap="xs">
            <VersionSelect w={320} value={String(version)} onChange={choose} />
            <Select
              label="Chromosome"
              w={110}
              data={CLASSES}
              allowDeselect={false}
              value={chromosome}
              onChange={(label) => setChromosome(label as Class)}
            />
            <Button
              variant="default"
              leftSection={<IconArrowsShuffle size={16} />}
              onClick={() => setFirst(first + ROWS.length)}
            >
              Show others
            </Button>
          </Group>
          {ROWS.map((row) => (
            <Row key={row} version={version} chromosome={chromosome} seed={first + row} quiet={row > 0} />
          ))}
        </>
      )}
    </Page>
  );
}

/** All rows fail for the same reason, so all but one are `quiet`. */
function Row({ version, chromosome, seed, quiet }: { version: number; chromosome: Class; seed: number; quiet: boolean }) {
  const { data, error } = useQuery(transformsQuery(version, chromosome, seed));
  if (error) return quiet ? null : <Problem error={error} />;
  if (!data) return <Skeleton h={210} />;
  return (
    <Paper withBorder p="sm" className="crops transforms">
      {data.map(({ title, picture }) => (
        <figure key={title}>
          <img src={picture} alt={`Chromosome ${chromosome}: ${title}`} />
          <figcaption>{title}</figcaption>
        </figure>
      ))}
    </Paper>
  );
}
