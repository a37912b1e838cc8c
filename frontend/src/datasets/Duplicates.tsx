import { Group, Image, Paper, SimpleGrid, Stack, Text } from "@mantine/core";
import { IconCopyOff } from "@tabler/icons-react";
import { useMutation, useQuery } from "@tanstack/react-query";
import { useEffect } from "react";

import { useCanWrite } from "../account/me";
import { api, explain, type Schemas, unwrap } from "../api/client";
import { queries } from "../api/queries";
import { Empty } from "../shell/Empty";
import { Pending } from "../shell/Pending";
import { Status } from "../shell/Status";
import { counted, moment } from "../shell/words";
import { CellLink, Hint, Working } from "./parts";
import { at, duplicatesQuery } from "./queries";

/** Opening it searches again, and meanwhile shows what the last search found. */
export function Duplicates({ dataset }: { dataset: number }) {
  const canWrite = useCanWrite();
  const query = useQuery(duplicatesQuery(dataset));
  const { mutate, error, isPending } = useMutation({
    mutationFn: () => unwrap(api.POST("/api/datasets/{id}/duplicates/", at(dataset))),
    onSuccess: () => queries.invalidateQueries(duplicatesQuery(dataset)),
  });
  useEffect(() => {
    if (canWrite) mutate();
  }, [canWrite, mutate]);
  if (!query.data) return <Pending query={query} />;
  const { count, finished_at } = query.data;
  const job = { busy: isPending || query.data.busy, error: error ? explain(error) : query.data.error };
  const settled = !job.busy && !job.error;
  return (
    <Stack>
      <Working on={{ ...job, done: 0, total: 0 }} doing="Searching" />
      {settled && !canWrite && (
        <Hint>
          {finished_at ? `As found at ${moment(finished_at)}.` : "Nobody has searched yet."} A
          search runs whenever a technologist or an admin opens this tab.
        </Hint>
      )}
      {(count > 0 || (settled && finished_at)) && <Sets {...query.data} />}
    </Stack>
  );
}

function Sets({ count, sets }: Schemas["Duplicates"]) {
  if (count === 0) {
    return <Empty icon={IconCopyOff} title="No duplicates" text="No two images show the same cell or chromosome." />;
  }
  return (
    <Stack>
      <Hint>
        {counted(count, "set")} of duplicates{sets.length < count && `; the first ${sets.length} are shown`}. A split
        keeps each set on one side. The same cell in two cases may be a mix-up of patients.
      </Hint>
      <SimpleGrid cols={{ base: 1, md: 2, lg: 3 }}>
        {sets.map(({ exact, across_cases, members }, index) => (
          <Paper key={index} withBorder p="sm" fz="sm">
            <Status tone={across_cases ? "warning" : "neutral"}>
              {exact ? "The same pixels" : "Nearly the same"}
              {across_cases && ", in different cases"}
            </Status>
            <Group mt="xs" gap="xs" align="start">
              {members.map((member, place) => (
                <Stack key={place} gap={2} w={180}>
                  <Image src={member.picture_url} alt="" h={170} fit="contain" loading="lazy" />
                  <Text size="xs" ta="center" className="wraps">
                    <CellLink {...member} />
                  </Text>
                </Stack>
              ))}
            </Group>
          </Paper>
        ))}
      </SimpleGrid>
    </Stack>
  );
}
