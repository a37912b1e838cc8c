import { Button } from "@mantine/core";
import { IconSnowflake } from "@tabler/icons-react";
import { Link } from "react-router";

import { Empty } from "../shell/Empty";

export function NoVersion() {
  return (
    <Empty icon={IconSnowflake} title="No frozen version yet" text="Freeze a version of a data set first.">
      <Button component={Link} to="/datasets">
        Go to data sets
      </Button>
    </Empty>
  );
}
