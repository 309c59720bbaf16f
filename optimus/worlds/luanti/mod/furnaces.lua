-- Loads and empties the game's own furnaces, as a player would through their dialog. The cooking is the game's.

local RANGE = tonumber(minetest.settings:get("optimus_station_range"))
local PITCH = math.rad(tonumber(minetest.settings:get("optimus_station_pitch")))
local YAW = math.rad(tonumber(minetest.settings:get("optimus_station_yaw")))
local FURNACES = {"default:furnace", "default:furnace_active"}

-- Those that are near and faced, the one nearest the crosshair first.
local function faced_furnaces(player)
	local eye, faced = optimus.eye(player), {}
	for _, pos in ipairs(minetest.find_nodes_in_area(vector.subtract(eye, RANGE), vector.add(eye, RANGE), FURNACES)) do
		local towards = vector.dir_to_rotation(vector.direction(eye, pos))
		local pitch = -towards.x - player:get_look_vertical()
		local yaw = (towards.y - player:get_look_horizontal() + math.pi) % (2 * math.pi) - math.pi
		if vector.distance(eye, pos) <= RANGE and math.abs(pitch) <= PITCH and math.abs(yaw) <= YAW then
			faced[#faced + 1] = {pos = pos, meta = minetest.get_meta(pos), off = math.hypot(pitch, yaw)}
		end
	end
	table.sort(faced, function(a, b) return a.off < b.off end)
	return faced
end

local function hand_over(contents, list, player)
	for index, stack in ipairs(contents:get_list(list) or {}) do
		if not stack:is_empty() then
			contents:set_stack(list, index, player:get_inventory():add_item("main", stack))
		end
	end
end

function optimus.empty_faced_furnaces(player)
	for _, furnace in ipairs(faced_furnaces(player)) do
		local contents = furnace.meta:get_inventory()
		hand_over(contents, "dst", player)
		if contents:is_empty("src") then
			hand_over(contents, "fuel", player) -- the game lets no one dig a furnace that holds anything
		end
	end
end

-- The last stack, so that logs in the hand are the fuel and other logs are what is cooked.
local function input_for(product, stacks)
	for index = #stacks, 1, -1 do
		if not stacks[index]:is_empty() and optimus.cooked(stacks[index]:get_name()).item:get_name() == product then
			return stacks[index]
		end
	end
	optimus.refuse("nothing in the inventory smelts into {}", product)
end

-- A furnace has one slot for fuel, so all of it is of one kind: the first in `stacks` that suffices.
local function add_fuel(fuel, seconds, stacks)
	for _, stack in ipairs(stacks) do
		local burn = stack:is_empty() and 0 or optimus.burn_seconds(stack:get_name())
		local count = burn > 0 and math.ceil(seconds / burn)
		if count and count <= stack:get_count() and fuel:item_fits(stack:peek_item(count)) then
			return fuel:add_item(stack:take_item(count))
		end
	end
	optimus.refuse(fuel:is_empty() and "no fuel in the inventory" or "no more {} for the furnace", fuel:get_name())
end

function optimus.smelt(player, product)
	local stacks = player:get_inventory():get_list("main") -- copies: a refusal leaves everything as it was
	local input = input_for(product, stacks):take_item()
	local furnace = faced_furnaces(player)[1] or optimus.refuse("no placed furnace is near and faced")
	local meta, contents = furnace.meta, furnace.meta:get_inventory()
	local queue, fuel = contents:get_stack("src", 1), contents:get_stack("fuel", 1)
	if not queue:add_item(input):is_empty() then
		optimus.refuse("the furnace is busy with {}", queue:get_name())
	end
	local cooking = queue:get_count() * optimus.cooked(queue:get_name()).time - meta:get_float("src_time")
	local burning = meta:get_float("fuel_totaltime") - meta:get_float("fuel_time")
	local lacking = cooking - burning - fuel:get_count() * optimus.burn_seconds(fuel:get_name())
	if lacking > 0.001 then
		add_fuel(fuel, lacking, stacks)
	end
	player:get_inventory():set_list("main", stacks)
	contents:set_stack("src", 1, queue)
	contents:set_stack("fuel", 1, fuel)
	local timer = minetest.get_node_timer(furnace.pos)
	if not timer:is_started() then
		timer:start(1)
	end
end
