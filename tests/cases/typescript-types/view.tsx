export const List = <T,>({ rows }: Props<T>) => (
  <ul>{rows.map((row) => <Item key={row.id} />)}</ul>
);
