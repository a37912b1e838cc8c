import { ActionIcon, useComputedColorScheme, useMantineColorScheme } from "@mantine/core";
import { IconMoon, IconSun } from "@tabler/icons-react";
import { memo } from "react";

export const ThemeSwitch = memo(function ThemeSwitch() {
  const { toggleColorScheme } = useMantineColorScheme();
  const dark = useComputedColorScheme() === "dark";
  const label = dark ? "Light theme" : "Dark theme";
  return (
    <ActionIcon variant="subtle" color="gray" aria-label={label} title={label} onClick={toggleColorScheme}>
      {dark ? <IconSun size={18} /> : <IconMoon size={18} />}
    </ActionIcon>
  );
});
