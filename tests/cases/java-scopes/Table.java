package store;

import java.util.List; // for rows

public class Table<K> extends Base implements Grower {
    Table(int size) {
        this.size = size;
    }

    @Override
    public int size(K key, int... extra) {
        int before = size + size(key);
        int size = before;
        scan: for (var row : rows) {
            if (row instanceof String text && text.isEmpty()) continue scan;
            extra[size]++;
        }
        try (var stream = open("size")) {
            rows.forEach(row -> stream.write(row));
        } catch (IOException error) {
            new Runnable() {
                public void run() { report(error, size); }
            };
        }
        return size;
    }

    private int size, spare = 0;
    private List<K> rows;
}

interface Grower {
    void grow(int by);
}

enum Mode { READ, WRITE }

record Point(int x, int y) {
    int sum() { return x + y; }
}
