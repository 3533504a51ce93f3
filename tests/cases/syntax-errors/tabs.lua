local function outer(rows)
  do
    do
      for _, row in rows do
	local kept = row
	broken(row) }
	use(kept)
      end
    end
  end
end
