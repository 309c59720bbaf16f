-- Sends the client all of the map within sight. Left alone, the server sends only what lies ahead, and after a quick
-- turn the picture shows sky where the ground is.

local SIDE = minetest.MAP_BLOCKSIZE
local SLACK = 4 -- mapblocks beyond sight that are remembered, so that going to and fro sends nothing twice
local sight = tonumber(minetest.settings:get("viewing_range"))
local radius = math.ceil(sight / SIDE)

local middle
local sent = {} -- by hash
local ready = {}
optimus.loading = 0

local function fetch(mapblock)
	optimus.loading = optimus.loading + 1
	minetest.emerge_area(mapblock * SIDE, mapblock * SIDE, function() ready[#ready + 1] = mapblock end)
end

local function gap(offset)
	return math.max(math.abs(offset) - 1, 0) * SIDE
end

-- Fetches the mapblocks within sight of any point of the new middle one.
local function move_to(mapblock)
	middle = mapblock
	for hash, each in pairs(sent) do
		if vector.distance(each, middle) > radius + SLACK then
			sent[hash] = nil
		end
	end
	for x = -radius, radius do
		for y = -radius, radius do
			for z = -radius, radius do
				if gap(x) ^ 2 + gap(y) ^ 2 + gap(z) ^ 2 < sight ^ 2 then
					local near = vector.offset(middle, x, y, z)
					local hash = minetest.hash_node_position(near)
					if not sent[hash] then
						sent[hash] = near
						fetch(near)
					end
				end
			end
		end
	end
end

local function mapblock_at(pos)
	return vector.floor(vector.round(pos) / SIDE)
end

function optimus.resend(low, high)
	low, high = mapblock_at(low), mapblock_at(high)
	for x = low.x, high.x do
		for y = low.y, high.y do
			for z = low.z, high.z do
				fetch(vector.new(x, y, z))
			end
		end
	end
end

function optimus.send_surroundings(player)
	local mapblock = mapblock_at(player:get_pos())
	if mapblock ~= middle then
		move_to(mapblock)
	end
	-- All at once, since generating one stretch of the map also changes the edges of those beside it.
	if #ready == optimus.loading then
		for _, each in ipairs(ready) do
			player:send_mapblock(each)
		end
		ready, optimus.loading = {}, 0
	end
end
