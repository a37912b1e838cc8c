import { Menu, type MenuProps } from "@mantine/core";
import { createContext, type FC, memo, type ReactElement, use } from "react";

import type { Screen } from "../commands/command";

export const ScreenContext = createContext<Screen | null>(null);

type Content = FC<{ screen: Screen }>;

function WithScreen({ content: Content }: { content: Content }) {
  return <Content screen={use(ScreenContext) as Screen} />;
}

/** A menu costs milliseconds to draw even when it is closed, so only its items follow each edit. */
export function menuOf(button: ReactElement, items: Content, position?: MenuProps["position"]) {
  return memo(function ScreenMenu() {
    return (
      <Menu position={position} returnFocus={false}>
        <Menu.Target>{button}</Menu.Target>
        <Menu.Dropdown>
          <WithScreen content={items} />
        </Menu.Dropdown>
      </Menu>
    );
  });
}
